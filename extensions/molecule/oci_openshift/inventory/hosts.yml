---
oci_openshift:
  hosts:
    private:
      oci_openshift_region: us-ashburn-1
      oci_openshift_tenancy_ocid: ocid1.tenancy.oc1..aaaaexampletenancy
      oci_openshift_compartment_ocid: ocid1.compartment.oc1..aaaaexamplecompartment
      oci_openshift_cluster_name: private
      oci_openshift_zone_dns: internal.example.org
      oci_openshift_image_source_uri: https://objectstorage.example.org/p/made-up-token/n/lab/b/images/o/agent.iso
      oci_openshift_enable_private_dns: true
      oci_openshift_spread_availability_domains: true
      oci_openshift_compute_count: 1
