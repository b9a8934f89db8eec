//! A Language Server Protocol client that acts as the editor in tests.

use std::io::BufReader;
use std::ops::Range;
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use rostf_testbed::{ChildGuard, SMALL_ALICLOUD_SCHEMA};
use serde_json::{Value, json};

use crate::harness::Rostf;

/// Marks the cursor in a test's text.
pub(super) const CURSOR: char = '‸';

pub(super) struct Editor {
    pub(super) rostf: Rostf,
    pub(super) server: ChildGuard,
    pub(super) text: String,
    input: ChildStdin,
    output: Receiver<Message>,
    pub(super) uri: String,
    version: i32,
}

impl Editor {
    pub(super) fn start() -> Self {
        Self::spawn(Rostf::new(), &["lsp"]).initialized()
    }

    pub(super) fn with_schema() -> Self {
        let rostf = Rostf::new();
        rostf.write("alicloud.json", SMALL_ALICLOUD_SCHEMA);
        Self::spawn(rostf, &["lsp", "--schema", "alicloud.json"]).initialized()
    }

    pub(super) fn spawn(rostf: Rostf, arguments: &[&str]) -> Self {
        let mut command = rostf.command(arguments);
        let mut server = ChildGuard::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let mut stdout = BufReader::new(server.stdout.take().expect("a pipe"));
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stdout).ok()?)
                .try_for_each(|message| sender.send(message).ok())
        });
        let uri = url::Url::from_file_path(rostf.path("我的 模板/app.yml"));
        Self {
            input: server.stdin.take().expect("a pipe"),
            uri: uri.expect("an absolute path").into(),
            text: String::new(),
            version: 0,
            rostf,
            server,
            output,
        }
    }

    pub(super) fn initialized(mut self) -> Self {
        let answer = self.request("initialize", json!({ "capabilities": {} }));
        assert_eq!(answer.expect("an answer")["serverInfo"]["name"], "rostf");
        self.notify("initialized", json!({}));
        self
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.to_owned(), params));
        message.write(&mut self.input).expect("a running server");
    }

    /// Sends a request, and returns its result or its error code.
    pub(super) fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        let message = Message::from(Request::new(7.into(), method.to_owned(), params));
        message.write(&mut self.input).expect("a running server");
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, 7.into());
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    fn receive(&self) -> Message {
        let message = self.output.recv_timeout(Duration::from_secs(120));
        message.expect("a message from the server")
    }

    pub(super) fn document(&self) -> Value {
        json!({ "uri": self.uri, "version": self.version })
    }

    /// Opens or changes the document so that it has this text, and returns its diagnostics.
    pub(super) fn write(&mut self, text: &str) -> Vec<Value> {
        self.version += 1;
        text.clone_into(&mut self.text);
        let mut params = json!({ "textDocument": self.document() });
        if self.version == 1 {
            params["textDocument"]["text"] = text.into();
            self.notify("textDocument/didOpen", params);
        } else {
            params["contentChanges"] = json!([{ "text": text }]);
            self.notify("textDocument/didChange", params);
        }
        self.diagnostics()
    }

    pub(super) fn diagnostics(&self) -> Vec<Value> {
        let Message::Notification(notice) = self.receive() else {
            panic!("a notification was due");
        };
        assert_eq!(notice.params["uri"], self.uri);
        serde_json::from_value(notice.params["diagnostics"].clone()).expect("a list")
    }

    /// Sets the document to `marked`, and sends the request `method` for the position of its
    /// [`CURSOR`].
    pub(super) fn ask(&mut self, method: &str, marked: &str) -> Value {
        let (before, after) = marked.split_once(CURSOR).expect("a cursor");
        self.write(&format!("{before}{after}"));
        let line = before.rsplit('\n').next().unwrap_or_default();
        let position = json!({
            "line": before.matches('\n').count(),
            "character": line.encode_utf16().count(),
        });
        let params = json!({
            "textDocument": self.document(),
            "position": position,
            "range": { "start": position, "end": position },
        });
        let answer = self.request(&format!("textDocument/{method}"), params);
        answer.expect("an answer")
    }

    pub(super) fn bytes(&self, range: &Value) -> Range<usize> {
        let offset = |position: &Value| {
            let number = |key: &str| position[key].as_u64().expect("a number") as usize;
            let mut lines = self.text.split_inclusive('\n');
            let start: usize = lines.by_ref().take(number("line")).map(str::len).sum();
            let units: Vec<_> = lines.next().unwrap_or_default().encode_utf16().collect();
            let before = String::from_utf16(&units[..number("character")]);
            start + before.expect("whole characters").len()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    pub(super) fn slice(&self, range: &Value) -> &str {
        &self.text[self.bytes(range)]
    }

    /// The text after one edit.
    pub(super) fn edited(&self, edit: &Value) -> String {
        let mut text = self.text.clone();
        let new_text = edit["newText"].as_str().expect("an edit");
        text.replace_range(self.bytes(&edit["range"]), new_text);
        text
    }
}

/// One text field of each item of a list.
pub(super) fn each<'a>(items: impl IntoIterator<Item = &'a Value>, key: &str) -> Vec<String> {
    let field = |item: &Value| item[key].as_str().unwrap_or_default().to_owned();
    items.into_iter().map(field).collect()
}
