ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Description: A template for the snapshot of JSON fields.
Parameters:
  size: {Type: Number, Default: 1, Description: A size., AllowedValues: [1, 2, 3, 4]}
Workspace:
  main.tf: |
    variable "size" { type = number }
    resource "random_pet" "name" { length = var.size }
    resource "terraform_data" "sized" { input = var.size }
    output "name" {
      value       = random_pet.name.id
      description = "The name."
    }
