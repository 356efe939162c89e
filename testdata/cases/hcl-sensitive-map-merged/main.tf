variable "site_playbooks" {
  type      = map(string)
  sensitive = true
}

resource "openstack_compute_instance_v2" "control" {
  name        = "control"
  image_name  = "hpc-2207"
  flavor_name = "small"

  network {
    name = "site"
  }

  metadata = merge(var.site_playbooks, {
    ansible_init_coll_0_name    = "example.site"
    ansible_init_coll_0_version = "1.4.0"
    ansible_init_pb_0_name      = "example.site.setup"
    ansible_init_pb_0_stage     = "final"
  })
}
