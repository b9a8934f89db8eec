# Creates real resources: it needs an Alibaba Cloud account and the alicloud provider.
#
#   rostf rehearse examples/alibaba-vpc.yml     # the provider, but no account
#   rostf deploy examples/alibaba-vpc.yml --name net --region cn-hangzhou -p zone_id=cn-hangzhou-h
ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Description:
  en: A VPC with one vSwitch, from a local module, and a security group in it.
  zh-cn: 通过本地模块创建专有网络和交换机，并在其中创建安全组。

Parameters:
  zone_id:
    Type: String
    Label: {en: Zone, zh-cn: 可用区}
    AssociationProperty: ALIYUN::ECS::Instance::ZoneId
  cidr_block:
    Type: String
    Label: {en: VPC address range, zh-cn: 专有网络网段}
    Default: 192.168.0.0/16
    AllowedValues: [10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16]
  open_ports:
    Type: CommaDelimitedList
    Label: {en: TCP ports open inside the VPC, zh-cn: 专有网络内开放的 TCP 端口}
    Default: 80,443

Metadata:
  ALIYUN::ROS::Interface:
    ParameterGroups:
      - Label:
          default: {en: Network, zh-cn: 网络}
        Parameters: [zone_id, cidr_block]
      - Label:
          default: {en: Security, zh-cn: 安全}
        Parameters: [open_ports]

Workspace:
  main.tf: |
    terraform {
      required_providers {
        alicloud = {
          source  = "aliyun/alicloud"
          version = "~> 1.246"
        }
      }
    }

    variable "zone_id" {
      type = string
    }

    variable "cidr_block" {
      type = string
    }

    variable "open_ports" {
      type = list(string)
    }

    # Filled in by the stack.
    variable "ALIYUN__StackName" {
      type = string
    }

    module "network" {
      source     = "./modules/network"
      name       = var.ALIYUN__StackName
      zone_id    = var.zone_id
      cidr_block = var.cidr_block
    }

    resource "alicloud_security_group" "app" {
      security_group_name = var.ALIYUN__StackName
      vpc_id              = module.network.vpc_id
    }

    resource "alicloud_security_group_rule" "ingress" {
      for_each          = toset(var.open_ports)
      security_group_id = alicloud_security_group.app.id
      type              = "ingress"
      nic_type          = "intranet"
      ip_protocol       = "tcp"
      port_range        = "${each.key}/${each.key}"
      cidr_ip           = var.cidr_block
    }

    output "vpc_id" {
      value = module.network.vpc_id
    }

    output "vswitch_id" {
      value = module.network.vswitch_id
    }

    output "security_group_id" {
      value = alicloud_security_group.app.id
    }
  modules/network/main.tf: |
    terraform {
      required_providers {
        alicloud = {
          source = "aliyun/alicloud"
        }
      }
    }

    variable "name" {
      type = string
    }

    variable "zone_id" {
      type = string
    }

    variable "cidr_block" {
      type = string
    }

    resource "alicloud_vpc" "this" {
      vpc_name   = var.name
      cidr_block = var.cidr_block
    }

    resource "alicloud_vswitch" "this" {
      vswitch_name = var.name
      vpc_id       = alicloud_vpc.this.id
      zone_id      = var.zone_id
      cidr_block   = cidrsubnet(var.cidr_block, 8, 0)
    }

    output "vpc_id" {
      value = alicloud_vpc.this.id
    }

    output "vswitch_id" {
      value = alicloud_vswitch.this.id
    }
