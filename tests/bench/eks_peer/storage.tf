resource "aws_efs_file_system" "shared" {
  creation_token = "${var.prefix}-efs"
  tags           = { Name = "${var.prefix}-efs" }
}

resource "aws_efs_mount_target" "shared" {
  file_system_id  = aws_efs_file_system.shared.id
  subnet_id       = local.subnet_ids.private[0]
  security_groups = [aws_security_group.workers.id]
}

data "aws_ami" "ubuntu" {
  most_recent = true
  owners      = ["099720109477"]
  filter {
    name   = "name"
    values = ["ubuntu/images/hvm-ssd-gp3/ubuntu-noble-24.04-amd64-server-*"]
  }
}

resource "aws_key_pair" "jump" {
  key_name   = "${var.prefix}-jump-admin"
  public_key = var.public_key
}

resource "aws_instance" "jump" {
  ami                    = data.aws_ami.ubuntu.id
  instance_type          = "m6in.xlarge"
  key_name               = aws_key_pair.jump.key_name
  subnet_id              = local.subnet_ids.public[0]
  vpc_security_group_ids = [aws_security_group.aux.id, aws_security_group.workers.id]
  tags                   = { Name = "${var.prefix}-jump-vm" }
  user_data = "#cloud-config\n${yamlencode({
    user            = { name = "jumpuser" }
    package_upgrade = true
    packages        = ["nfs-common"]
    mounts          = [["${aws_efs_mount_target.shared.dns_name}:/", "/viya-share", "nfs", "hard,_netdev,nofail"]]
  })}"
  root_block_device {
    volume_type = "standard"
    volume_size = 64
    tags        = { Name = "${var.prefix}-jump-root-vol" }
  }
  lifecycle {
    ignore_changes = [ami]
  }
}

resource "aws_eip" "jump" {
  domain     = "vpc"
  instance   = aws_instance.jump.id
  tags       = { Name = "${var.prefix}-jump-eip" }
  depends_on = [aws_internet_gateway.main]
}
