language-name = 日本語

## The layout

skip = 本文へ移動
choose-language = 言語
theme = テーマ
theme-auto = 自動
theme-light = ライト
theme-dark = ダーク
needs-script = コンソールには JavaScript が必要です。
offline = サーバーに接続できません。
read-only = 読み取り専用
back = 戻る
previous = 前へ
next = 次へ
search = 名前で検索
no-match = 該当するものがありません
no-match-help = 名前を短くするか、条件を減らしてください。

## Signing in

sign-in = サインイン
sign-out = サインアウト
key-id = アクセスキー ID
key-secret = アクセスキーシークレット
key-help = キーがない場合は、管理者が次のコマンドで作成できます：
key-refused = キーが存在しないか失効しているか、シークレットが違います。

## Errors

not-found = 見つかりません
not-found-help = このアカウントに該当するページはありません。
refused = リクエストに失敗しました
refused-read-only = このアクセスキーは閲覧のみ可能で、変更はできません。
refused-cross-site = このコンソールからのリクエストではありません。再読み込みしてやり直してください。
refused-other-account = このブラウザーはその後アカウント「{ $account }」にサインインしました。そのアカウントを使うには再読み込みしてください。
outdated = このページを開いた後に変更があったため、何も実行していません。
outdated-changes = その後の変更
outdated-help = 入力内容は残っています。もう一度送信すると、これらの変更を上書きします。
outdated-restart = 現在のバージョンからやり直す
outdated-continue = 自分の入力を使う
server-failed = サーバーエラーです。原因は、次のリクエスト ID でログを検索すると確認できます：

## Nouns

stacks = スタック
stack = スタック
templates = テンプレート
template = テンプレート
name = 名前
description = 説明
status = ステータス
region = リージョン
tags = タグ
engine = エンジン
time = 日時
created-at = 作成日時
updated-at = 更新日時
reason = 理由
resource = リソース
physical-id = ID
version = バージョン
versions = バージョン
source = ソース
overview = 概要
resources = リソース
events = イベント
logs = ログ
outputs = 出力
parameters = パラメーター
details = 詳細
change-sets = 変更セット
drift = ドリフト
protected = 削除保護
simulated = シミュレーション

## The template library

add-template = テンプレートを追加
new-version = 新しいバージョン
no-templates = テンプレートはまだありません
no-templates-help = テンプレートを貼り付けるかアップロードすると、検査のうえ誰でも入力できるフォームになります。
use-starter = サンプルから始める
upload = ファイルを選択
not-utf8 = このファイルは UTF-8 テキストではありません。
paste-here = YAML または JSON のテンプレートを貼り付け
save = 保存
diagnostics = 診断
checked-as-typed = 入力に合わせてテンプレートを検査します。
no-diagnostics = 問題は見つかりませんでした。
error = エラー
warning = 警告
line = { $number } 行目
secret-source = デフォルト値にシークレットを含むため、テンプレートの内容はここには読み込みません。新しいバージョンを貼り付けるかアップロードしてください。
delete-template = このテンプレートと全バージョンを削除しますか？スタックは残ります。

## The form

create-stack = スタックを作成
update-stack = スタックを更新
continue-stack = 作成を続行
stack-name = スタック名
other-parameters = その他のパラメーター
no-parameters = このテンプレートに入力項目はありません。
options = オプション
tags-help = 1 行に 1 つ key=value を入力します。
timeout = 制限時間（分）
timeout-invalid = 1 から 1440 の整数を入力してください。
protect = 削除保護を有効にする
presets = プリセット
current-template = 現在のテンプレート
review = 確認とデプロイ
review-help = プレビューは変更内容を表示するだけで、何も変更しません。
preview = プレビュー
preview-stale = このプレビューを要求した後にフォームが変更されました。
create-change-set = 変更セットを作成
working = 処理中…
fix-fields = 修正が必要な項目があります。
choose = 選択…
yes = はい
no = いいえ
add = 追加
remove = 削除
key = キー
show = 表示
again = もう一度入力
choices-count = 現在の選択肢：{ $count }
choices-truncated = 最初の { $count } 件のみ表示しています。ほかの値も入力できます。
choices-none = ほかの項目の現在の値では、クラウドに選択肢がありません。
choices-other = この値は現在の選択肢にありませんが、使用できます。
choices-simulated = シミュレーションでは選択肢を取得しません。値を入力してください。
choices-no-credentials = アカウントに Alibaba Cloud の認証情報がないため、選択肢を取得できません。値を入力してください。
choices-own-credentials = テンプレートが独自の認証情報を使うため、選択肢を取得しません。値を入力してください。
choices-needs = 選択肢は { $parameter } によって決まりますが、まだ有効な値がありません。
choices-pending = 選択肢を取得しています。値を入力することもできます。
choices-failed = 選択肢を取得できないため、値を入力してください。{ $reason }
default-choice = デフォルト値
search-choices = 選択肢を検索
set-object = 各項目がデフォルト値のままでも、このオブジェクトを設定する
fixed-by-tfvars = テンプレートの *.auto.tfvars ファイルがこの値を設定しているため、ここでは変更できません。
unsaved = このページに入力した内容は失われます。続けますか？
session-ended = セッションが終了しました。もう一度サインインすると、入力内容を保持できます。
secret-default = 空欄ならデフォルト値を使用
secret-kept = 空欄なら現在の値を維持
field-required = この項目は必須です。
field-unconfirmed = 確認のため、もう一度入力してください。
field-mistyped = 2 つの入力が一致しません。
field-same-as = 「{ $label }」と異なる値にしてください。
field-repeated-key = このキーはすでに使われています。
export = 値をエクスポート
export-help = 次のコマンド用のパラメーターファイルを保存します：
export-secrets = シークレットを含める
follows-file = ファイルを保存するとフォームも更新されます。

## Stacks

no-stacks = スタックはまだありません
no-stacks-help = スタックは、テンプレートと入力値、そこから作られるリソースのまとまりです。
any-status = すべてのステータス
in-progress = 進行中
complete = 完了
failed = 失敗
tag-filter = タグ：key=value
update = 更新
delete = 削除
cancel = 操作をキャンセル
cancel-confirm = 操作「{ $operation }」を停止しますか？完了した部分は残ります。
cancel-ended = その操作はすでに終了しているため、何もキャンセルしていません。
unprotect = 削除保護を解除
is-protected = このスタックは削除から保護されています。
delete-stack = スタックを削除
delete-help = リソース（{ $count } 件）のうち、残さないものは破棄されます。元に戻せません。
delete-retain-some = 一部のリソースだけ残す
kept = 保持
kept-help = スタックは削除されましたが、これらのリソースは破棄されていません。どのスタックも管理していません。
delete-retain = すべてのリソースを残し、管理だけをやめる
delete-confirm = 確認のためスタック名を入力
delete-mistyped = スタック名が一致しません。
no-resources = リソースはありません。
no-outputs = 出力はありません。
earlier-outputs = これらの出力は以前の操作のもので、古い可能性があります。
copy = コピー
copied = コピー済み
graph-help = リソースを選ぶと、つながる線が強調表示されます。
graph-neighbours = 接続先
zoom-in = 拡大
zoom-out = 縮小
depends-on = { $resources } に依存
no-events = イベントはまだありません。
no-logs = エンジンの出力はありません。
kind-create = 作成
kind-plan = プラン
logs-truncated = 最後の { $count } 行のみ表示しています。
graph-too-large = リソースが多すぎて描画できません。
no-change-sets = 変更セットは適用前に確認できるプランです。スタックの更新時に作成できます。
execute = 実行
execute-change-set = 変更セットを実行
change-set = 変更セット
obsolete-help = このプランの作成後にスタックが変更されたため、実行できません。
change-set-executed = この変更セットは実行済みで、プランは保存されていません。結果はスタックの履歴にあります。
change-set-deleted = { $user } がこの変更セットを削除しました。
will-destroy = 破棄または置換されるリソース：{ $count } 件
template-changes = テンプレートの変更
changes = 変更内容
no-changes = リソースの変更はありません。
property = プロパティ
before = 変更前
after = 変更後
expected = 期待値
actual = 実際の値
known-after-apply = （適用後に確定）
forces-replacement = 置換が必要
decoded = base64 からデコード
deposed-object = 以前の置換で残った古いオブジェクトです。現在のオブジェクトではありません。
imported-first = 既存のオブジェクトはインポートされた後に置換されます。
not-destroyed = 既存のオブジェクトは破棄されません。
detect-drift = ドリフトを検出
detecting = ドリフト検出中
drift-help = 実際のリソースとスタックの記録を比較します。何も変更しません。
drift-stale = 前回の検出後にスタックが変更されました。もう一度検出を実行してください。

## History

history = 履歴
revision = リビジョン { $number }
current-revision = 現在
restores = リビジョン { $number } を復元
actor = 実行者
no-history = スタックはまだデプロイされていません。
compare-with = 比較対象
compare = 比較
no-differences = 2 つのリビジョンは同じです。
roll-back = このリビジョンに戻す
roll-back-help = ロールバックではまず変更セットを作成します。確認してから実行してください。

## The catalogue

account = アカウント
accounts = アカウント
this-account = このアカウント
owner = 所有者
shared-with-us = このアカウントに共有済み
shared-by = アカウント { $account } が共有
no-shared-templates = このアカウントに共有されたテンプレートはありません。
not-in-catalogue = 所有者がアカウントの catalogue 設定にないため、このキーではデプロイできません。
sharing = 共有
not-shared = このテンプレートは共有されていません。
share = 共有する
unshare = 共有を解除
share-with = 共有先のアカウント（名前または ID）
share-help = 存在しないアカウントも受け付けるため、綴りを確認してください。共有先の管理者はデフォルト値に含まれるシークレットを閲覧できます。
all-versions = すべてのバージョン
latest-version = 常に最新バージョン
template-stacks = 使用しているスタック
no-template-stacks = このテンプレートを使うスタックはありません。
behind = 旧バージョン
behind-count = 最新でないスタック：{ $count } 件
update-to = { $version } に更新

## Approvals

approvals = 承認
approval-request = 承認リクエスト
open-requests = 未完了
all = すべて
no-approvals = リクエストはありません。
requires-none = このアカウントでは承認は不要です。
requires-destructive = このアカウントでは、削除と、リソースを破棄または置換する変更に承認が必要です。
requires-all = このアカウントでは、すべての変更に承認が必要です。
needs-change-set = このアカウントでは承認が必要なため、まず変更セットを作成します。
execute-asks = この変更に承認が必要な場合、「実行」はリクエストを作成するだけで、何も変更しません。
delete-asks = このアカウントでは承認が必要です。削除が承認されるまで、このフォームはリクエストを作成するだけです。
approval-waiting-help = まだ何も変更されていません。approve ロールを持つ別のキーによる回答が必要です。
approval-approved-help = この変更を 1 回だけ実行できます。承認しただけでは開始されません。
approval-push-help = 同じステートをもう一度プッシュすると変更が適用されます。
approval-rejected-help = この変更は却下されました。再申請するには、先にこのリクエストを取り下げてください。
approval-used-help = 変更は開始されました。結果はスタックのページにあります。
approval-ended-help = このリクエストは無効です。
own-request = ご自身による変更のため、ほかの人の承認が必要です。
requested-by = 申請者
planned-by = プラン作成者
state-push = ステートのプッシュ
comment = コメント
comment-help = 却下にはコメントが必要です。
approve = 承認する
reject = 却下する
withdraw = 取り下げる
awaits-approval = 承認待ち
approved = 承認済み
rejected = 却下
used = 使用済み
withdrawn = 取り下げ済み

## Stack groups

groups = スタックグループ
group = スタックグループ
no-groups = スタックグループはまだありません
no-groups-help = スタックグループは、1 つのテンプレートを複数のアカウントとリージョンにデプロイします。
create-group = スタックグループを作成
create-group-help = インスタンスを追加するまで、何もデプロイされません。
choose-template = グループのテンプレートを選択してください。
update-group = スタックグループを更新
update-group-help = すべてのインスタンスをプレビューなしでデプロイします。上書き値は保持されます。
delete-group-confirm = このスタックグループを削除しますか？
instances = インスタンス
no-instances = インスタンスはありません。
operations = 操作履歴
latest-operation = 最新の操作
add-instances = インスタンスを追加
accounts-help = ほかのアカウントは、次のコマンドを実行すると表示されます：
regions = リージョン
regions-help = カンマで区切ります。この順にデプロイします。
overrides = 上書き値
overrides-help = これらのインスタンスだけに使う値です。1 行に 1 つ name=value を入力します。
concurrency = リージョンごとの同時実行数
tolerance = リージョンごとの許容失敗数
parallel-regions = すべてのリージョンを同時に開始
remove-instances = インスタンスを削除
remove-instances-help = 選択したアカウントの、選択したリージョンにあるインスタンスをすべて削除します。スタックを残さない場合、リソースは破棄されます。
retain-stacks = スタックは残し、各アカウントに任せる
group-confirm = 確認のためグループ名を入力
group-mistyped = グループ名が一致しません。
stop = 停止
stop-confirm = 残りのインスタンスの開始を中止しますか？実行中のものは最後まで実行されます。
stopping = 停止中
stopped = 停止済み
succeeded = 成功
failed-count = { $count } 件失敗
up-to-date = 最新
not-up-to-date = 未反映

## Drift schedules

drift-schedule = スケジュール
drift-schedules = ドリフト検出スケジュール
no-schedule = このスタックのドリフト検出は、要求したときにだけ実行されます。
no-schedules = スケジュールはありません。スタックの「ドリフト」タブで設定できます。
schedule-off = スケジュールなし
schedule-failing = 前回の定期検出は失敗しました。
interval-label = 間隔
next-check = 次回の検出
seconds = { $count } 秒
minutes = { $count } 分
hours = { $count } 時間
days = { $count } 日

## Keys and the audit log

keys = キー
keys-help = キーの作成と失効ができるのは管理者だけです。サーバー上で次のコマンドを使います：
roles = ロール
active = 有効
revoked = 失効
audit-log = 監査ログ
audit-help = このアカウントのすべての変更を新しい順に表示します。
subject-filter = スタック、テンプレート、グループの ID
action = 操作

## Statuses

in-review = レビュー中
waiting = 待機中
creating = 作成中
created = 作成完了
create-failed = 作成失敗
updating = 更新中
updated = 更新完了
update-failed = 更新失敗
deleting = 削除中
deleted = 削除済み
delete-failed = 削除失敗
importing = インポート中
imported = インポート完了
import-failed = インポート失敗
planning = プラン作成中
plan-failed = プラン失敗
ready = 実行可能
obsolete = 失効
executing = 実行中
executed = 実行済み
execution-failed = 実行失敗
not-checked = 未確認
in-sync = 同期済み
drifted = ドリフトあり
modified = 変更あり
will-add = 追加
will-change = 変更
will-replace = 置換
will-remove = 削除
will-import = インポート
will-forget = 管理解除
will-move = 移動
