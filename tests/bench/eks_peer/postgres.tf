locals {
  database = "${var.prefix}-default-pgsql"
}

resource "aws_secretsmanager_secret" "database" {
  name = "${local.database}-password"
}

resource "aws_secretsmanager_secret_version" "database" {
  secret_id     = aws_secretsmanager_secret.database.id
  secret_string = var.database_password
}

resource "aws_db_subnet_group" "main" {
  name       = local.database
  subnet_ids = local.subnet_ids.public
  tags       = { Name = local.database }
}

resource "aws_db_parameter_group" "main" {
  name   = "${local.database}-postgres15"
  family = "postgres15"
  tags   = { Name = local.database }
  parameter {
    name  = "rds.force_ssl"
    value = "1"
  }
}

resource "aws_db_instance" "main" {
  identifier                = local.database
  engine                    = "postgres"
  engine_version            = "15"
  instance_class            = "db.m6idn.xlarge"
  allocated_storage         = 128
  username                  = "pgadmin"
  password                  = var.database_password
  port                      = 5432
  publicly_accessible       = true
  db_subnet_group_name      = aws_db_subnet_group.main.name
  parameter_group_name      = aws_db_parameter_group.main.name
  vpc_security_group_ids    = [aws_security_group.aux.id, aws_security_group.workers.id]
  backup_retention_period   = 7
  backup_window             = "03:00-06:00"
  maintenance_window        = "mon:00:00-mon:03:00"
  final_snapshot_identifier = "final-${local.database}"
  tags                      = { Name = local.database }
  depends_on                = [aws_internet_gateway.main]
}
