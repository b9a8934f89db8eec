// A stack's life cycle through the Node SDK, which sends its bodies in chunks.

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const ros = require("@alicloud/ros20190910");

async function life(stackName, signatureAlgorithm) {
  const client = new ros.default({
    accessKeyId: process.env.ALIBABA_CLOUD_ACCESS_KEY_ID,
    accessKeySecret: process.env.ALIBABA_CLOUD_ACCESS_KEY_SECRET,
    endpoint: process.env.ROS_ENDPOINT,
    protocol: "http",
    readTimeout: 180_000,
    signatureAlgorithm,
  });
  const call = async (action, fields) => {
    const request = new ros[`${action}Request`]({ regionId: "cn-hangzhou", ...fields });
    return (await client[action[0].toLowerCase() + action.slice(1)](request)).body;
  };
  const ends = async (stackId, status) => {
    for (const deadline = Date.now() + 180_000; ; await sleep(100)) {
      const stack = await call("GetStack", { stackId });
      if (!stack.status.endsWith("IN_PROGRESS") || Date.now() > deadline) {
        assert.equal(stack.status, status, stack.statusReason);
        return stack.outputs.map((output) => output.OutputValue);
      }
    }
  };
  const size = (parameterValue) => [{ parameterKey: "size", parameterValue }];

  const templateBody = `${readFileSync("app.yml")}# ${"%".repeat(100_000)}`;
  const awkward = "a b+*~é(!)'";
  assert.equal((await call("ValidateTemplate", { templateBody })).outputs[0].outputKey, "size");
  const parameters = size(awkward);
  const { stackId } = await call("CreateStack", { stackName, templateBody, parameters });
  // This action sends the template in the URL, on a connection that has already carried a chunked
  // body.
  const summary = await call("GetTemplateSummary", { templateBody });
  assert.deepEqual(summary.resourceTypes, ["terraform_data"]);
  assert.deepEqual(await ends(stackId, "CREATE_COMPLETE"), [awkward]);
  await assert.rejects(call("CreateStack", { stackName, templateBody }), { code: "StackExists" });

  const preview = await call("PreviewStack", { stackId, parameters: size("2") });
  assert.equal(preview.stack.resources[0].action, "Modify");
  await call("UpdateStack", { stackId, parameters: size("2") });
  assert.deepEqual(await ends(stackId, "UPDATE_COMPLETE"), ["2"]);
  assert.equal((await call("ListStackEvents", { stackId })).events[0].status, "UPDATE_COMPLETE");
  const { resources } = await call("ListStackResources", { stackId });
  assert.equal(resources[0].logicalResourceId, "sized");
  assert.equal((await call("ListStacks", { stackId })).stacks[0].stackName, stackName);
  await call("DeleteStack", { stackId });
  await ends(stackId, "DELETE_COMPLETE");
}

life("node-acs3").then(() => life("node-v2", "v2"));
