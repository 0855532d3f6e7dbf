"""The VMs' user data, for inputs that several tests use."""

from ansible_collections.groundwork.platform.plugins.plugin_utils.aws_eks.cloud_init import jump_host, nfs_server

LOGIN = {"admin": "admin", "public_key": "ssh-ed25519 AAAA someone@example.org\n"}
VOLUMES = ["vol-0a", "vol-0b", "vol-0c", "vol-0d"]
CIDRS = ["10.0.1.0/24", "10.0.0.0/24"]
NFS = nfs_server(**LOGIN, volume_ids=VOLUMES, client_cidrs=CIDRS)
JUMP = jump_host(**LOGIN, share=("10.0.0.5", "/export"), mount_path="/viya-share")
LONE_JUMP = jump_host(**LOGIN, share=None, mount_path="")
