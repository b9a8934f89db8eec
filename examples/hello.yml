# Needs no cloud account: the random and time providers keep everything in the stack's state.
#
#   rostf deploy examples/hello.yml --name hello
#   rostf deploy examples/hello.yml --name hello -p servers=3
#   rostf destroy hello
ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Description:
  en: Names a few servers and makes up a password for them. Needs no cloud account.
  zh-cn: 为几台服务器取名并生成密码，无需云账号。

Parameters:
  stage:
    Type: String
    Label: {en: Stage, zh-cn: 环境}
    Default: dev
    AllowedValues: [dev, prod]
  servers:
    Type: Number
    Label: {en: Servers, zh-cn: 服务器数量}
    Default: 2
    MinValue: 1
    MaxValue: 10
  prefix:
    Type: String
    Label: {en: Name prefix, zh-cn: 名称前缀}
    Default: web
    AllowedPattern: '[a-z][a-z0-9]{0,11}'
    ConstraintDescription:
      en: Up to 12 lower-case letters and digits, starting with a letter.
      zh-cn: 最多 12 个小写字母或数字，以字母开头。

Rules:
  ProductionHasASpare:
    RuleCondition: !Equals [!Ref stage, prod]
    Assertions:
      - Assert: !Not [!Equals [!Ref servers, 1]]
        AssertDescription: Production needs at least two servers.

Metadata:
  ALIYUN::ROS::Interface:
    ParameterGroups:
      - Label:
          default: {en: Servers, zh-cn: 服务器}
        Parameters: [stage, servers, prefix]
      - Label:
          default: {en: Access, zh-cn: 访问}
        Parameters: [password_length]

Workspace:
  variables.tf: |
    variable "stage" {
      type = string
    }

    variable "servers" {
      type = number
    }

    variable "prefix" {
      type = string
    }

    # Not listed under Parameters, so the parameter is taken from this block.
    variable "password_length" {
      type        = number
      default     = 20
      description = <<-JSON
        {"Label": {"en": "Password length", "zh-cn": "密码长度"}, "MinValue": 12, "MaxValue": 64}
      JSON
    }

    # Filled in by the stack.
    variable "ALIYUN__StackName" {
      type = string
    }
  main.tf: |
    resource "random_pet" "server" {
      count  = var.servers
      prefix = "${var.prefix}-${var.stage}"
    }

    resource "random_password" "admin" {
      length = var.password_length
    }

    resource "time_static" "created" {}
  outputs.tf: |
    output "greeting" {
      value = "Hello from ${var.ALIYUN__StackName}"
    }

    output "server_names" {
      description = "One name for each server"
      value       = random_pet.server[*].id
    }

    output "created_at" {
      description = "When the stack was created"
      value       = time_static.created.rfc3339
    }

    output "admin_password" {
      description = "Masked wherever the stack is shown"
      value       = random_password.admin.result
      sensitive   = true
    }
