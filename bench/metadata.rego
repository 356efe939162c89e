package main

deny contains message if {
	some resource in input.resource_changes
	resource.type == "openstack_compute_instance_v2"
	not resource.change.after_unknown.metadata == true
	not resource.change.after.metadata.ansible_init_coll_0_name
	message := sprintf("%s has no ansible-init collection", [resource.address])
}
