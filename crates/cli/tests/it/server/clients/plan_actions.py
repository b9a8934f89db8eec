"""Change sets and drift, through the Python SDK."""

from current_sdk import SIZED, Case, call, outputs, rows, template, values
from waiting import settled

# The rotation of `fleeting` is overdue, so the provider reports it as deleted at every refresh.
FLEETING = """
resource "terraform_data" "steady" {}
resource "time_rotating" "fleeting" {
  rfc3339       = "2020-01-01T00:00:00Z"
  rotation_days = 1
}
"""


class ChangeSets(Case):
    def planned(self, name, **fields):
        made = call("CreateChangeSet", ChangeSetName=name, **fields)
        found = settled(
            lambda: call("GetChangeSet", ChangeSetId=made["ChangeSetId"], ShowTemplate=True)
        )
        self.assertEqual(
            rows([found], "Status", "ExecutionStatus"), ["CREATE_COMPLETE AVAILABLE"], found
        )
        return found

    def changes(self, found):
        changes = [change["ResourceChange"] for change in found["Changes"]]
        return rows(changes, "Action", "LogicalResourceId", "Replacement")

    def test_creating_and_updating(self):
        new = {"StackName": "reviewed", "TemplateBody": template(SIZED)}
        first = self.planned("first", ChangeSetType="CREATE", TimeoutInMinutes=15, **new)
        stack = first["StackId"]
        self.assertEqual(self.changes(first), ["Add kept", "Add sized"])
        self.assertEqual((first["TemplateBody"], first["TimeoutInMinutes"]), (template(SIZED), 15))
        self.assertIn("plan", rows(first["Log"]["TerraformLogs"], "Command"))
        self.assertEqual(call("GetStack", StackId=stack)["Status"], "REVIEW_IN_PROGRESS")
        call("ExecuteChangeSet", ChangeSetId=first["ChangeSetId"])
        self.ends(stack, "CREATE_COMPLETE")

        two, three = (
            self.planned(f"size-{n}", StackId=stack, Parameters=values(size=n)) for n in "23"
        )
        self.assertEqual(self.changes(two), ["Modify sized False"])
        self.refused("ChangeSetExists", "CreateChangeSet", StackId=stack, ChangeSetName="size-2")
        self.refused(
            "NotSupported",
            "CreateChangeSet",
            StackId=stack,
            ChangeSetName="a",
            ChangeSetType="CREATE",
        )
        for wanted in [{"ChangeSetName": ["size-*"]}, {"ExecutionStatus": ["AVAILABLE"]}]:
            listed = call("ListChangeSets", StackId=stack, **wanted)["ChangeSets"]
            self.assertEqual(rows(listed, "ChangeSetName"), ["size-3", "size-2"])
        call("DeleteChangeSet", ChangeSetId=three["ChangeSetId"])
        self.refused("ChangeSetNotFound", "GetChangeSet", ChangeSetId=three["ChangeSetId"])
        call("ExecuteChangeSet", ChangeSetId=two["ChangeSetId"])
        self.assertEqual(outputs(self.ends(stack, "UPDATE_COMPLETE")), {"size": "2"})
        self.refused("NotSupported", "ExecuteChangeSet", ChangeSetId=two["ChangeSetId"])

    def test_importing(self):
        uuid = "aabbccdd-eeff-0011-2233-445566778899"
        module = {"m/main.tf": 'resource "random_uuid" "old" {}'}
        resource = {"LogicalResourceId": "app.old", "ResourceType": "random_uuid"}
        found = self.planned(
            "adopt",
            ChangeSetType="IMPORT",
            StackName="adopted",
            TemplateBody=template('module "app" { source = "./m" }', module),
            ResourcesToImport=[{**resource, "ResourceIdentifier": f'{{"id": "{uuid}"}}'}],
        )
        call("ExecuteChangeSet", ChangeSetId=found["ChangeSetId"])
        self.ends(found["StackId"], "IMPORT_CREATE_COMPLETE")
        resources = call("ListStackResources", StackId=found["StackId"])["Resources"]
        self.assertEqual(
            rows(resources, "LogicalResourceId", "PhysicalResourceId"), [f"app.old {uuid}"]
        )


class Drift(Case):
    def detected(self, stack, **fields):
        started = call("DetectStackDrift", StackId=stack, **fields)["DriftDetectionId"]
        found = settled(
            lambda: call("GetStackDriftDetectionStatus", DriftDetectionId=started),
            "DriftDetectionStatus",
        )
        return rows(
            [found], "DriftDetectionStatus", "StackDriftStatus", "DriftedStackResourceCount"
        )[0]

    def test_a_resource_that_is_gone(self):
        stack = self.created("drifting", FLEETING)
        self.refused("StackDriftDetectionNotAvailable", "ListStackResourceDrifts", StackId=stack)
        self.assertEqual(self.detected(stack), "DETECTION_COMPLETE DRIFTED 1")
        self.assertEqual(call("GetStack", StackId=stack)["StackDriftStatus"], "DRIFTED")

        first = call("ListStackResourceDrifts", StackId=stack, MaxResults=1)
        second = call("ListStackResourceDrifts", StackId=stack, NextToken=first["NextToken"])
        both = first["ResourceDrifts"] + second["ResourceDrifts"]
        self.assertEqual(
            rows(both, "LogicalResourceId", "ResourceDriftStatus"),
            ["steady IN_SYNC", "fleeting DELETED"],
        )
        self.assertNotIn("NextToken", second)
        gone = call("ListStackResourceDrifts", StackId=stack, ResourceDriftStatus=["DELETED"])
        self.assertEqual(gone["ResourceDrifts"], second["ResourceDrifts"])

        self.assertEqual(
            self.detected(stack, LogicalResourceId=["steady"]), "DETECTION_COMPLETE IN_SYNC 0"
        )
        self.refused(
            "StackDriftDetectionExpired",
            "ListStackResourceDrifts",
            StackId=stack,
            NextToken=first["NextToken"],
        )
