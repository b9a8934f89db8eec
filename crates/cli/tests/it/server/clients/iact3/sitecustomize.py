"""Sends iact3's requests to ROS_ENDPOINT. iact3 has no such setting, so this patches the SDK."""

import os

from alibabacloud_tea_openapi.client import Client

original = Client.__init__


def redirected(self, config):
    config.endpoint = os.environ["ROS_ENDPOINT"]
    config.protocol = "http"
    original(self, config)


Client.__init__ = redirected
