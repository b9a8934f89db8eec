"""A stack's life cycle through the legacy Python SDK, which puts every parameter in the URL."""

import json
import os
import unittest
from importlib import import_module
from pathlib import Path

from aliyunsdkcore.acs_exception.exceptions import ServerException
from aliyunsdkcore.client import AcsClient
from waiting import settled


def call(action, secret=os.environ["ALIBABA_CLOUD_ACCESS_KEY_SECRET"], **fields):
    name = f"{action}Request"
    request = getattr(import_module(f"aliyunsdkros.request.v20190910.{name}"), name)()
    request.set_endpoint(os.environ["ROS_ENDPOINT"])
    request.set_protocol_type("http")
    for field, value in fields.items():
        getattr(request, f"set_{field}")(value)
    key = os.environ["ALIBABA_CLOUD_ACCESS_KEY_ID"]
    client = AcsClient(key, secret, "cn-hangzhou", timeout=180)
    return json.loads(client.do_action_with_exception(request))


class Legacy(unittest.TestCase):
    def ends(self, stack, status):
        found = settled(lambda: call("GetStack", StackId=stack))
        self.assertEqual(found["Status"], status, found)
        return [output["OutputValue"] for output in found["Outputs"]]

    def test_life(self):
        def size(value):
            return [{"ParameterKey": "size", "ParameterValue": value}]

        body = Path("app.yml").read_text() + "# " + "%" * 100_000
        made = call(
            "CreateStack", StackName="legacy", TemplateBody=body, Parameterss=size("a b+*~é")
        )
        stack = made["StackId"]
        self.assertEqual(self.ends(stack, "CREATE_COMPLETE"), ["a b+*~é"])
        call("UpdateStack", StackId=stack, Parameterss=size(""))
        self.assertEqual(self.ends(stack, "UPDATE_COMPLETE"), [""])
        call("DeleteStack", StackId=stack)
        self.ends(stack, "DELETE_COMPLETE")

    def test_the_sdk_recognises_a_wrong_secret(self):
        with self.assertRaises(ServerException) as caught:
            call("ListStacks", secret="guess")
        self.assertEqual(caught.exception.error_code, "InvalidAccessKeySecret")
