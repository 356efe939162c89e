variable "text" { default = "plain" }

variable "secret" {
  default   = "hunter2"
  sensitive = true
}

variable "digits" {
  type    = string
  default = 12.50
}

variable "port" {
  type    = number
  default = "8080"
}

variable "names" {
  type    = list(string)
  default = ["b", 1, true]
}

variable "none" {
  type    = list(string)
  default = []
}

variable "zones" {
  type    = set(string)
  default = ["b", "a", "B", "a", "10", "9"]
}

variable "sizes" {
  type    = map(number)
  default = { small = "1", large = 16 }
}

variable "mixed" {
  type    = list(any)
  default = [1, "a"]
}

variable "ragged" {
  type    = map(any)
  default = { a = { x = 1 }, b = { y = "2" } }
}

variable "pair" {
  type    = tuple([string, number])
  default = [1, "2"]
}

variable "unset" {
  type    = string
  default = null
}

variable "nodes" {
  type = map(object({
    image = optional(string, "rocky")
    size  = optional(number)
    disks = optional(list(object({ gb = number, kind = optional(string, "ssd") })), [{ gb = 10 }])
    boot  = optional(object({ wait = optional(bool, true), tags = optional(set(string), []) }), {})
  }))
  default = {
    a = {}
    b = { image = null, size = "2", disks = [{ gb = 1, kind = "hdd" }, { gb = 2 }], boot = { tags = ["y", "x"] }, extra = 1 }
  }
}

variable "rules" {
  type    = set(object({ port = number, name = string }))
  default = [{ port = 9, name = "z" }, { port = 10, name = "z" }, { port = 443, name = "a b" }, { port = 80, name = "a" }]
}

locals {
  servers = [{ name = "a", ips = ["10.0.0.1", "10.0.0.2"], role = "web" }, { name = "b", ips = ["10.0.0.3"], role = "db" }, { name = "c", ips = [], role = "web" }]
  words   = "The quick brown fox jumps over the lazy dog and keeps on running through the forest until the night falls  and then some more, far beyond the edge of the second line of text"
  greet   = "Hi $${name}%%{ if loud }!%%{ endif }"
  lone    = "$${value}"
}
