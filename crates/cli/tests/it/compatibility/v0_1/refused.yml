ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Workspace:
  main.tf: |
    resource "random_pet" "name" {
      provisioner "local-exec" {}
    }
