ROSTemplateFormatVersion: 2015-09-01
Transform: Aliyun::OpenTofu-v1.8
Description: {en: "A \u00e9", zh-cn: 中文}
Parameters:
  size: &size {Type: Number, Default: 010, MinValue: 1, AllowedValues: [8, 1:30]}
  name:
    <<: {Type: String, NoEcho: yes}
    AllowedPattern: '(?!x)[a-z]+'
Mappings:
  Quota: {dev: {sizes: [1, 2]}}
Conditions:
  Big: !Equals [!Ref size, 8]
Rules:
  Fits:
    RuleCondition: Big
    Assertions:
      - Assert: !Contains [!FindInMap [Quota, dev, sizes], !Ref size]
Outputs:
  id: {Value: !Sub "${name}"}
Workspace:
  .metadata: >-
    {"ALIYUN::ROS::Interface": {"Hidden": ["size"]}}
  terraform.tfvars: size = 2
  main.tf: |
    terraform {
      required_version = ">= 1.0"
      required_providers {
        random = { source = "hashicorp/random", version = "~> 3.0" }
      }
    }
    variable "size" { type = number }
    variable "name" {}
    module "child" { source = "./child" }
    resource "random_pet" "a" { prefix = file("${path.module}/terraform.tfvars") }
    output "id" { value = module.child.b }
  child/main.tf: |
    variable "a" {
      default     = [1.1]
      description = <<E
    {"Label": {"en": "A",}}
    E
    }
    output "b" { value = var.a }
