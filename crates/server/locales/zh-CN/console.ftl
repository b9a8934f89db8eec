language-name = 中文

## The layout

skip = 跳到正文
choose-language = 语言
theme = 外观
theme-auto = 跟随系统
theme-light = 浅色
theme-dark = 深色
needs-script = 控制台需要启用 JavaScript。
offline = 无法连接服务器。
read-only = 只读
back = 返回
previous = 上一页
next = 下一页
search = 按名称搜索
no-match = 没有匹配项
no-match-help = 请缩短名称或减少筛选条件。

## Signing in

sign-in = 登录
sign-out = 退出登录
key-id = AccessKey ID
key-secret = AccessKey Secret
key-help = 还没有密钥？管理员可用以下命令创建：
key-refused = 密钥不存在、已吊销，或 Secret 不正确。

## Errors

not-found = 页面不存在
not-found-help = 此账号下没有该页面。
refused = 请求失败
refused-read-only = 此密钥只能查看，不能做任何更改。
refused-cross-site = 请求并非来自本控制台。请刷新页面后重试。
refused-other-account = 此浏览器已改为登录账号“{ $account }”。如需使用该账号，请刷新页面。
outdated = 打开此页面之后已有其他更改，因此未执行任何操作。
outdated-changes = 此后的更改
outdated-help = 您填写的内容仍然保留。再次提交将覆盖这些更改。
outdated-restart = 从当前版本重新开始
outdated-continue = 保留我填写的内容
server-failed = 服务器出错。可在日志中按此请求 ID 查找原因：

## Nouns

stacks = 资源栈
stack = 资源栈
templates = 模板
template = 模板
name = 名称
description = 描述
status = 状态
region = 地域
tags = 标签
engine = 引擎
time = 时间
created-at = 创建时间
updated-at = 更新时间
reason = 原因
resource = 资源
physical-id = 资源 ID
version = 版本
versions = 版本
source = 源码
overview = 概览
resources = 资源
events = 事件
logs = 日志
outputs = 输出
parameters = 参数
details = 详情
change-sets = 更改集
drift = 偏差
protected = 删除保护
simulated = 模拟

## The template library

add-template = 添加模板
new-version = 新建版本
no-templates = 还没有模板
no-templates-help = 粘贴或上传模板，检查通过后即成为人人可填的表单。
use-starter = 从示例开始
upload = 选择文件
not-utf8 = 该文件不是 UTF-8 文本。
paste-here = 在此粘贴 YAML 或 JSON 模板
save = 保存
diagnostics = 诊断信息
checked-as-typed = 输入时即会检查模板。
no-diagnostics = 未发现问题。
error = 错误
warning = 警告
line = 第 { $number } 行
secret-source = 此模板的默认值中含有敏感值，因此不在此处载入模板内容。请粘贴或上传新版本。
delete-template = 删除此模板及其所有版本？已创建的资源栈会保留。

## The form

create-stack = 创建资源栈
update-stack = 更新资源栈
continue-stack = 继续创建
stack-name = 资源栈名称
other-parameters = 其他参数
no-parameters = 此模板没有需要填写的参数。
options = 选项
tags-help = 每行一个 key=value。
timeout = 超时时间（分钟）
timeout-invalid = 请输入 1 到 1440 的整数。
protect = 开启删除保护
presets = 预设
current-template = 当前的模板
review = 确认并部署
review-help = 预览只显示将发生的更改，不做任何改动。
preview = 预览
preview-stale = 请求此预览之后，表单已有改动。
create-change-set = 创建更改集
working = 处理中…
fix-fields = 部分字段需要修改。
choose = 请选择…
yes = 是
no = 否
add = 添加
remove = 移除
key = 键
show = 显示
again = 再次输入
choices-count = 当前可选：{ $count }
choices-truncated = 仅列出前 { $count } 项，也可以输入其他值。
choices-none = 按其他参数的当前值，云上没有可选项。
choices-other = 该值不在当前可选项中，但仍可使用。
choices-simulated = 模拟时不查询可选项，请直接输入。
choices-no-credentials = 该账号没有阿里云凭证，无法查询可选项，请直接输入。
choices-own-credentials = 模板自带凭证，因此不查询可选项，请直接输入。
choices-needs = 可选项取决于 { $parameter }，它还没有可用的值。
choices-pending = 正在查询可选项，也可以直接输入。
choices-failed = 无法查询可选项，请直接输入。{ $reason }
default-choice = 默认值
search-choices = 搜索可选项
set-object = 即使各字段保持默认值，也设置此对象
fixed-by-tfvars = 模板中的 *.auto.tfvars 文件已设定此值，因此无法在此更改。
unsaved = 此页面上已填写的内容将会丢失。是否继续？
session-ended = 会话已结束。重新登录即可保留已填写的内容。
secret-default = 留空则使用默认值
secret-kept = 留空则保持当前值
field-required = 此项为必填项。
field-unconfirmed = 请再次输入以确认。
field-mistyped = 两次输入不一致。
field-same-as = 不能与“{ $label }”相同。
field-repeated-key = 该键已存在。
export = 导出参数
export-help = 保存为参数文件，用于
export-secrets = 包含敏感值
follows-file = 保存文件后表单会自动更新。

## Stacks

no-stacks = 还没有资源栈
no-stacks-help = 资源栈由模板、您填写的参数以及据此创建的资源组成。
any-status = 全部状态
in-progress = 进行中
complete = 已完成
failed = 失败
tag-filter = 标签：key=value
update = 更新
delete = 删除
cancel = 取消操作
cancel-confirm = 停止操作“{ $operation }”？已完成的部分会保留。
cancel-ended = 该操作已经结束，因此未取消任何操作。
unprotect = 关闭删除保护
is-protected = 此资源栈已开启删除保护。
delete-stack = 删除资源栈
delete-help = 此资源栈有 { $count } 个资源。除您选择保留的以外，都将被销毁，且无法恢复。
delete-retain-some = 仅保留部分资源
kept = 已保留
kept-help = 资源栈已删除，但这些资源未被销毁，且不再由任何资源栈管理。
delete-retain = 保留全部资源，只是不再管理
delete-confirm = 输入资源栈名称以确认
delete-mistyped = 资源栈名称不正确。
no-resources = 暂无资源。
no-outputs = 暂无输出。
earlier-outputs = 这些输出来自先前的操作，可能已过时。
copy = 复制
copied = 已复制
graph-help = 选择资源可高亮其连线。
graph-neighbours = 相连的资源
zoom-in = 放大
zoom-out = 缩小
depends-on = 依赖于 { $resources }
no-events = 暂无事件。
no-logs = 引擎暂无输出。
kind-create = 创建
kind-plan = 计划
logs-truncated = 仅显示最后 { $count } 行。
graph-too-large = 资源过多，无法绘制。
no-change-sets = 更改集是可先审阅再执行的计划。更新资源栈时即可创建。
execute = 执行
execute-change-set = 执行更改集
change-set = 更改集
obsolete-help = 生成此计划之后资源栈已有更改，因此无法执行。
change-set-executed = 此更改集已执行，其计划不再保存。结果见资源栈的历史。
change-set-deleted = { $user } 已删除此更改集。
will-destroy = { $count } 个资源将被销毁或替换
template-changes = 模板的更改
changes = 更改
no-changes = 资源没有更改。
property = 属性
before = 更改前
after = 更改后
expected = 预期值
actual = 实际值
known-after-apply = （执行后可知）
forces-replacement = 导致替换
decoded = 已从 base64 解码
deposed-object = 这是先前替换时遗留的旧对象，不是当前对象。
imported-first = 现有对象会先被导入，然后被替换。
not-destroyed = 现有对象不会被销毁。
detect-drift = 检测偏差
detecting = 正在检测偏差
drift-help = 检测会比较实际资源与资源栈的记录，不做任何改动。
drift-stale = 上次检测之后资源栈已有更改。请重新检测。

## History

history = 历史
revision = 修订 { $number }
current-revision = 当前
restores = 恢复至修订 { $number }
actor = 操作者
no-history = 资源栈尚未部署。
compare-with = 对比对象
compare = 对比
no-differences = 两个修订相同。
roll-back = 回滚到此修订
roll-back-help = 回滚会先创建更改集，由您审阅后执行。

## The catalogue

account = 账号
accounts = 账号
this-account = 本账号
owner = 所有者
shared-with-us = 共享给本账号
shared-by = 由账号 { $account } 共享
no-shared-templates = 还没有其他账号向本账号共享模板。
not-in-catalogue = 模板的所有者不在本账号的模板目录（catalogue）设置中，因此此密钥不能部署它。
sharing = 共享
not-shared = 此模板尚未共享。
share = 共享
unshare = 取消共享
share-with = 共享给账号（名称或 ID）
share-help = 请核对拼写：不存在的账号也会被接受。对方的管理员可以读取默认值中的敏感值。
all-versions = 所有版本
latest-version = 始终为最新版本
template-stacks = 使用此模板的资源栈
no-template-stacks = 还没有资源栈使用此模板。
behind = 版本落后
behind-count = { $count } 个资源栈落后于最新版本
update-to = 更新到 { $version }

## Approvals

approvals = 审批
approval-request = 审批请求
open-requests = 待处理
all = 全部
no-approvals = 暂无审批请求。
requires-none = 本账号的更改无需审批。
requires-destructive = 本账号的删除操作，以及会销毁或替换资源的更改，都需要审批。
requires-all = 本账号的所有更改都需要审批。
needs-change-set = 本账号要求审批，因此会先为此更改生成更改集。
execute-asks = 如果此更改需要审批，“执行”只会先提交请求，不做任何改动。
delete-asks = 本账号要求审批。删除获批之前，此表单只会提交请求。
approval-waiting-help = 尚未做任何改动。需由另一个具有 approve 角色的密钥处理此请求。
approval-approved-help = 现在可以执行此更改（仅限一次）。批准后不会自动执行。
approval-push-help = 再次推送相同的状态文件即可完成更改。
approval-rejected-help = 此更改已被拒绝。如需再次申请，请先撤回此请求。
approval-used-help = 更改已开始执行，结果见资源栈页面。
approval-ended-help = 此请求已失效。
own-request = 此更改由您发起，须由他人批准。
requested-by = 申请人
planned-by = 计划创建者
state-push = 推送状态文件
comment = 意见
comment-help = 拒绝时必须填写意见。
approve = 批准
reject = 拒绝
withdraw = 撤回
awaits-approval = 等待审批
approved = 已批准
rejected = 已拒绝
used = 已使用
withdrawn = 已撤回

## Stack groups

groups = 资源栈组
group = 资源栈组
no-groups = 还没有资源栈组
no-groups-help = 资源栈组可将一个模板部署到多个账号和地域。
create-group = 创建资源栈组
create-group-help = 添加实例之前不会部署任何内容。
choose-template = 请选择资源栈组的模板。
update-group = 更新资源栈组
update-group-help = 将部署所有实例，且没有预览。各实例的覆盖值会保留。
delete-group-confirm = 删除此资源栈组？
instances = 实例
no-instances = 暂无实例。
operations = 操作记录
latest-operation = 最近的操作
add-instances = 添加实例
accounts-help = 其他账号执行以下命令后才会列出：
regions = 地域
regions-help = 用逗号分隔，将按此顺序部署。
overrides = 覆盖值
overrides-help = 仅用于这些实例的参数值，每行一个 name=value。
concurrency = 每个地域同时处理的实例数
tolerance = 每个地域允许的失败数
parallel-regions = 所有地域同时开始
remove-instances = 移除实例
remove-instances-help = 将移除所选账号在所选地域中的每个实例。除非保留资源栈，否则其资源将被销毁。
retain-stacks = 保留资源栈，交由各自的账号管理
group-confirm = 输入资源栈组名称以确认
group-mistyped = 资源栈组名称不正确。
stop = 停止
stop-confirm = 不再启动其余实例？正在运行的实例会继续完成。
stopping = 停止中
stopped = 已停止
succeeded = 成功
failed-count = { $count } 个失败
up-to-date = 最新
not-up-to-date = 待更新

## Drift schedules

drift-schedule = 定时检测
drift-schedules = 定时偏差检测
no-schedule = 此资源栈仅在手动请求时检测。
no-schedules = 还没有定时检测。可在资源栈的“偏差”页签中设置。
schedule-off = 关闭定时检测
schedule-failing = 上次定时检测失败。
interval-label = 间隔
next-check = 下次检测
seconds = { $count } 秒
minutes = { $count } 分钟
hours = { $count } 小时
days = { $count } 天

## Keys and the audit log

keys = 密钥
keys-help = 密钥只能由管理员在服务器上创建或吊销，命令为：
roles = 角色
active = 有效
revoked = 已吊销
audit-log = 审计日志
audit-help = 本账号的所有更改，按时间倒序排列。
subject-filter = 资源栈、模板或资源栈组的 ID
action = 操作

## Statuses

in-review = 待审阅
waiting = 等待中
creating = 创建中
created = 创建成功
create-failed = 创建失败
updating = 更新中
updated = 更新成功
update-failed = 更新失败
deleting = 删除中
deleted = 已删除
delete-failed = 删除失败
importing = 导入中
imported = 导入成功
import-failed = 导入失败
planning = 生成计划中
plan-failed = 生成计划失败
ready = 可执行
obsolete = 已失效
executing = 执行中
executed = 已执行
execution-failed = 执行失败
not-checked = 未检测
in-sync = 一致
drifted = 有偏差
modified = 已修改
will-add = 新增
will-change = 修改
will-replace = 替换
will-remove = 删除
will-import = 导入
will-forget = 不再管理
will-move = 移动
