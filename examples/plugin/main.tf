resource "openstack_compute_instance_v2" "web" {
  name        = "web"
  image_name  = "rocky-generic"
  flavor_name = "small"

  network {
    name = "site"
  }

  user_data = <<-EOT
    #cloud-config
    runcmd:
      - curl -fsSo /usr/local/bin/agent http://downloads.example.org/agent
  EOT
}
