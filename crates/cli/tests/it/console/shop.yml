ROSTemplateFormatVersion: '2015-09-01'
Transform: Aliyun::Terraform-v1.5
Description: <b>A shop.</b><script>alert("template")</script>
Parameters:
  host:
    Type: String
    Label: Host <script>alert("label")</script>
    Description: >-
      In <font color="red">lower case</font>.<br>See <a href="https://example.com/hosts">the list</a>.
      <script>alert("description")</script><img src="x" onerror="alert('image')">
    AllowedPattern: '[a-z]+'
    ConstraintDescription: Only lower-case letters.
  serial:
    Type: Number
    Default: 1
  backup:
    Type: Boolean
    Default: false
  days:
    Type: Number
    Default: 7
    MinValue: 1
    MaxValue: 30
    AssociationPropertyMetadata:
      Visible:
        Condition: {Fn::Equals: ['${backup}', true]}
  password:
    Type: String
    NoEcho: true
    Confirm: true
  token:
    Type: String
    NoEcho: true
    Default: default-s3cr3t
Rules:
  NotTheBareName:
    Assertions:
      - Assert: !Not [!Equals [!Ref host, shop]]
        AssertDescription: That name is taken.
Workspace:
  main.tf: |
    variable "host" {}
    variable "serial" { type = number }
    variable "backup" { type = bool }
    variable "days" { type = number }
    variable "password" {}
    variable "token" {}

    resource "time_sleep" "network" { create_duration = "3s" }
    resource "terraform_data" "database" {
      input      = { password = var.password, token = var.token, days = var.days }
      depends_on = [time_sleep.network]
    }
    resource "terraform_data" "server" {
      for_each   = toset(["<script>alert(1)</script>", "b"])
      input      = var.host
      depends_on = [terraform_data.database]
    }

    output "url" { value = "https://${var.host}.example.com/" }
    output "serial" { value = var.serial }
    output "days" { value = var.days }
    output "note" { value = "<script>alert('output')</script>" }
    output "password" { value = var.password }
    output "password_length" { value = length(var.password) }
