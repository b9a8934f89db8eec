form-too-slow = 提交表单的时间过长
form-too-large = 表单最大为 { $size } MiB，最多包含 { $count } 个值
form-answer = 答复必须是 APPROVED 或 REJECTED
form-interval = 间隔不是以秒为单位的数字
form-override = 覆盖值的第 { $number } 行不是 name=value 格式
form-whole-number = { $setting }必须是整数
form-no-account = 请至少指定一个账号
part-editing-template = 编辑模板
part-changing-group = 更改资源栈组
part-concurrency = 同时处理的实例数
part-tolerance = 允许的失败数
