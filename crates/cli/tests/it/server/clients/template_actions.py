"""The actions on templates, tags, regions and features, through the Python SDK."""

import json
import os

from current_sdk import SIZED, Case, call, outputs, rows, tags, template, values

TIERS = template(
    "\n".join(f'variable "{name}" {{}}' for name in ["tier", "size", "zone", "note"]),
    Parameters={
        "tier": {"Type": "String", "AllowedValues": ["test", "live"]},
        "size": {"Type": "Number", "AllowedValues": [1, 3, 5]},
        "zone": {"Type": "String", "AssociationProperty": "ALIYUN::ECS::Instance::ZoneId"},
        "note": {"Type": "String"},
    },
    Rules={
        "Quorum": {
            "RuleCondition": {"Fn::Equals": [{"Ref": "tier"}, "live"]},
            "Assertions": [{"Assert": {"Fn::Contains": [[3, 5], {"Ref": "size"}]}}],
        }
    },
)


class Descriptions(Case):
    def test_validation_returns_what_a_template_declares(self):
        main = SIZED + 'module "app" {\n source = "./m"\n count = 2\n}\n'
        module = 'resource "random_pet" "name" { count = 2 }\ndata "alicloud_zones" "all" {}'
        body = template(main, {"m/main.tf": module})
        found = call("ValidateTemplate", TemplateBody=body)
        self.assertEqual(found["Description"], "No description")
        self.assertEqual(
            rows(found["Parameters"], "ParameterKey", "Label", "NoEcho", "Default"),
            ["size size false 1", "password password true ******"],
        )
        self.assertEqual(rows(found["Outputs"], "OutputKey"), ["size"])
        self.assertEqual(
            found["ResourceTypes"],
            {"Resources": ["random_pet", "terraform_data"], "DataSources": ["alicloud_zones"]},
        )
        self.assertEqual(
            rows(found["Resources"], "ResourcePath", "LogicalResourceIdPattern"),
            ["kept kept", "sized sized", "app.name app[*].name[*]"],
        )
        summary = call("GetTemplateSummary", TemplateBody=body)
        self.assertEqual(
            rows(summary["ResourceIdentifierSummaries"], "ResourceType", "LogicalResourceIds"),
            ["random_pet ['app.name']", "terraform_data ['kept', 'sized']"],
        )

    def test_an_error_has_its_rule_file_and_line(self):
        body = template('resource "random_pet" "a" {\n provisioner "local-exec" {}\n}')
        message = self.refused("InvalidTemplate", "ValidateTemplate", TemplateBody=body)
        column = body.splitlines()[4].index("provisioner") + 1
        self.assertIn(f"[provisioner] TemplateBody:5:{column} (in main.tf): ", message)
        self.refused("InvalidTemplate", "CreateTemplate", TemplateName="bad", TemplateBody=body)
        dated = template(SIZED, ROSTemplateFormatVersion="2020-01-01")
        self.refused("InvalidTemplateVersion", "ValidateTemplate", TemplateBody=dated)

    def test_rules_narrow_the_allowed_values(self):
        def limits(**fields):
            found = call("GetTemplateParameterConstraints", TemplateBody=TIERS, **fields)
            names = ["ParameterKey", "AllowedValues", "IllegalValueByRules", "Behavior"]
            return rows(
                [{k: v for k, v in it.items() if v} for it in found["ParameterConstraints"]], *names
            )

        self.assertEqual(
            limits(Parameters=values(tier="live")),
            ["tier ['test', 'live']", "size ['3', '5'] [1]", "zone NotSupport", "note NoLimit"],
        )
        small = {"Parameters": values(size="1"), "ParametersKeyFilter": ["tier"]}
        self.assertEqual(limits(**small), ["tier ['test'] ['live']"])
        self.assertEqual(
            limits(**small, ParametersOrder=["tier", "size"]), ["tier ['test', 'live']"]
        )

    def test_regions_and_features(self):
        regions = call("DescribeRegions", AcceptLanguage="en-US")["Regions"]
        self.assertIn(
            f"cn-hangzhou China (Hangzhou) {os.environ['ROS_ENDPOINT']}",
            rows(regions, "RegionId", "LocalName", "RegionEndpoint"),
        )
        versions = call("GetFeatureDetails", Feature="Terraform")["Terraform"]["SupportedVersions"]
        found = {it["Transform"].removeprefix("Aliyun::"): it for it in versions}
        self.assertEqual(len(found), 11)
        self.assertTrue(all(it["TerraformVersion"] for it in versions), versions)
        self.assertEqual(found["Terraform-v1.5"]["TerraformVersion"], "1.5.7")
        self.assertEqual(len(found["Terraform-v1.0"]["UpdateAllowedTransforms"]), 5)
        self.assertEqual(found["Terraform-v0.12"]["UpdateAllowedTransforms"], [])


class LongUrl(Case):
    def test_the_largest_template_in_the_query(self):
        body = template(SIZED, {"padding.tf": "# PADDING"})
        body = body.replace("PADDING", "%" * (512 * 1024 - len(body) + len("PADDING")))
        for _ in range(2):
            found = call("GetTemplateSummary", TemplateBody=body)
            self.assertEqual(found["ResourceTypes"], ["terraform_data"])


class Library(Case):
    def test_versions_and_a_stack_made_from_one(self):
        interface = {"ParameterGroups": [{"Parameters": ["size"], "Label": "Sizing"}]}
        first = template(SIZED, Metadata={"ALIYUN::ROS::Interface": interface})
        second = template(SIZED.replace('"1"', '"2"'))
        made = call("CreateTemplate", TemplateName="网站", TemplateBody=first, Tags=tags(a="b"))
        it = {"TemplateId": made["TemplateId"]}
        for change, version in [
            ({"TemplateBody": first}, "v1"),
            ({"TemplateBody": second}, "v2"),
            ({"TemplateName": "网站 2", "Description": "Bigger"}, "v2"),
        ]:
            self.assertEqual(call("UpdateTemplate", **it, **change)["TemplateVersion"], version)

        latest = call("GetTemplate", **it, IncludeTags="Enabled")
        self.assertEqual((latest["TemplateBody"], latest["Tags"]), (second, tags(a="b")))
        self.assertEqual(call("GetTemplate", **it, TemplateVersion="v1")["TemplateBody"], first)
        self.refused("TemplateNotFound", "GetTemplate", **it, TemplateVersion="v3")
        page = call("ListTemplateVersions", **it, MaxResults=1)
        rest = call("ListTemplateVersions", **it, NextToken=page["NextToken"])
        self.assertEqual(rows(page["Versions"] + rest["Versions"], "TemplateVersion"), ["v2", "v1"])
        listed = call("ListTemplates", TemplateName="网*", Tag=tags(a="b"))["Templates"]
        self.assertEqual(
            rows(listed, "TemplateName", "Description", "TemplateVersion"), ["网站 2 Bigger v2"]
        )
        self.assertEqual(call("ListTemplates", Tag=tags(a="c"))["TotalCount"], 0)

        stack = call("CreateStack", StackName="listed", **it, TemplateVersion="v1")["StackId"]
        call("DeleteTemplate", **it)
        self.refused("TemplateNotFound", "GetTemplate", **it)
        found = self.ends(stack, "CREATE_COMPLETE")
        self.assertEqual(
            rows([found], "TemplateId", "TemplateVersion"), [f"{made['TemplateId']} v1"]
        )
        self.assertEqual(
            (outputs(found), json.loads(found["Interface"])), ({"size": "1"}, interface)
        )
        self.assertEqual(call("GetTemplate", StackId=stack)["TemplateBody"], first)

    def test_there_is_no_version_after_the_hundredth(self):
        made = call("CreateTemplate", TemplateName="busy", TemplateBody=template("# 1"))
        it = {"TemplateId": made["TemplateId"]}
        for number in range(2, 101):
            call("UpdateTemplate", **it, TemplateBody=template(f"# {number}"))
        self.refused("RequestLimitExceeded", "UpdateTemplate", **it, TemplateBody=template("# 101"))


class Tags(Case):
    def test_tagging_stacks_in_a_region(self):
        region = {"RegionId": "eu-west-1"}
        kind = {"ResourceType": "stack", **region}
        new = {"TemplateBody": template(SIZED), "ChangeSetType": "CREATE", "ChangeSetName": "a"}
        ids = sorted(
            call("CreateChangeSet", StackName=name, **new, **region)["StackId"] for name in "abc"
        )
        many = {f"k{number:02}": "" for number in range(19)}
        call("TagResources", **kind, ResourceId=ids, Tag=tags(**many, team="db"))
        call("TagResources", **kind, ResourceId=ids[:1], Tag=tags(team="web"))
        self.refused(
            "InvalidParameter", "TagResources", **kind, ResourceId=ids, Tag=tags(extra="1")
        )

        self.assertEqual(call("ListTagKeys", **kind)["Keys"], [*many, "team"])
        self.assertEqual(call("ListTagValues", **kind, Key="team")["Values"], ["db", "web"])
        self.assertEqual(
            call("ListTagKeys", ResourceType="stack", RegionId="us-west-1")["Keys"], []
        )
        page = call("ListTagResources", **kind, ResourceId=ids)
        rest = call("ListTagResources", **kind, ResourceId=ids, NextToken=page["NextToken"])
        self.assertEqual([len(it["TagResources"]) for it in [page, rest]], [50, 10])

        call("UntagResources", **kind, ResourceId=ids, TagKey=list(many))
        call("UntagResources", **kind, ResourceId=ids[1:2], All=True)
        left = call("ListTagResources", **kind, Tag=[{"Key": "team"}])["TagResources"]
        self.assertEqual(
            rows(left, "ResourceId", "TagKey", "TagValue"),
            [f"{ids[0]} team web", f"{ids[2]} team db"],
        )
