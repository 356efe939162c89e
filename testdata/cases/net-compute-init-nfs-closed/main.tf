terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_networking_secgroup_v2" "nodes" {
  name = "nodes"
}

resource "openstack_networking_secgroup_rule_v2" "ssh" {
  security_group_id = openstack_networking_secgroup_v2.nodes.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 22
  port_range_max    = 22
  remote_group_id   = openstack_networking_secgroup_v2.nodes.id
}

resource "openstack_networking_port_v2" "node" {
  for_each           = toset(["control", "compute"])
  network_id         = openstack_networking_network_v2.cluster.id
  security_group_ids = [openstack_networking_secgroup_v2.nodes.id]

  fixed_ip {
    subnet_id = openstack_networking_subnet_v2.cluster.id
  }

  depends_on = [openstack_networking_router_interface_v2.cluster]
}

resource "openstack_compute_instance_v2" "control" {
  name        = "control"
  image_name  = "rocky-generic"
  flavor_name = "small"

  network {
    port = openstack_networking_port_v2.node["control"].id
  }
}

resource "openstack_compute_instance_v2" "compute" {
  name        = "compute"
  image_name  = "rocky-generic"
  flavor_name = "small"

  network {
    port = openstack_networking_port_v2.node["compute"].id
  }

  metadata = {
    compute         = "true"
    control_address = openstack_networking_port_v2.node["control"].all_fixed_ips[0]
  }
}
