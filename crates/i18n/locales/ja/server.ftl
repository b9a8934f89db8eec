form-too-slow = フォームの送信に時間がかかりすぎました
form-too-large = フォームの上限は { $size } MiB、値は { $count } 個までです
form-answer = 回答は APPROVED または REJECTED にしてください
form-interval = 間隔が秒数ではありません
form-override = 上書き値の { $number } 行目が name=value の形式ではありません
form-whole-number = { $setting }は整数にしてください
form-no-account = アカウントを 1 つ以上指定してください
part-editing-template = テンプレートの編集
part-changing-group = スタックグループの変更
part-concurrency = 同時実行数
part-tolerance = 許容失敗数
