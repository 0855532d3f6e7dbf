# The lab's tenancy. A file written for the Terraform module works as it is.
tenancy_ocid     = "ocid1.tenancy.oc1..aaaaexampletenancy"
compartment_ocid = "ocid1.compartment.oc1..aaaaexamplecompartment"
region           = "us-phoenix-1"

cluster_name = "tour"
zone_dns     = "lab.example.org"

openshift_image_source_uri = "https://objectstorage.example.org/p/made-up-token/n/lab/b/images/o/agent.iso"
