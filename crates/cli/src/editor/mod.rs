//! The language server. It speaks the protocol; `rostf_template::editor` knows the answers.

mod answers;
mod document;
mod faults;
mod protocol;

use std::collections::BTreeMap;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use rostf_template::Policy;
use rostf_template::schema::Schemas;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::document::Document;
use self::faults::Fault;
use self::protocol::{DocumentChange, DocumentPosition, DocumentRange};
use crate::error::{Error, Status};

/// Serves one editor on standard input and output, until it says `exit`.
pub(crate) fn serve(policy: &Policy, schemas: &Schemas) -> Result<Status, Error> {
    let (connection, threads) = Connection::stdio();
    let server = Server {
        connection,
        policy,
        schemas,
        open: BTreeMap::new(),
        phase: Phase::Starting,
    };
    let status = server.run();
    let broken = |cause| Error::failed(format!("cannot talk to the editor: {cause}"));
    threads.join().map_err(broken)?;
    Ok(status)
}

struct Server<'a> {
    connection: Connection,
    policy: &'a Policy,
    schemas: &'a Schemas,
    /// By URI.
    open: BTreeMap<String, Open>,
    phase: Phase,
}

struct Open {
    document: Document,
    /// What the editor was told of this text. `None` until it is checked.
    faults: Option<Vec<Fault>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

type Answer = Result<Value, (ErrorCode, String)>;

impl Server<'_> {
    fn run(mut self) -> Status {
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(Request { id, method, params }) => {
                    let response = match self.answer(&method, params) {
                        Ok(result) => Response::new_ok(id, result),
                        Err((code, message)) => Response::new_err(id, code as i32, message),
                    };
                    self.send(response);
                }
                Message::Notification(notice) if notice.method == "exit" => break,
                Message::Notification(notice) if self.phase == Phase::Serving => self.heed(notice),
                Message::Notification(_) | Message::Response(_) => {}
            }
        }
        match self.phase {
            Phase::ShutDown => Status::Success,
            Phase::Starting | Phase::Serving => Status::Failure,
        }
    }

    /// Checks only when no message waits, so that fast typing is checked once.
    fn next_message(&mut self) -> Option<Message> {
        self.connection.receiver.try_recv().ok().or_else(|| {
            self.publish_changed();
            self.connection.receiver.recv().ok()
        })
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        match (self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                Ok(protocol::introduction())
            }
            (Phase::Starting, _) => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".to_owned(),
            )),
            (Phase::ShutDown, _) => Err((
                ErrorCode::InvalidRequest,
                "the server is shut down".to_owned(),
            )),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.open.clear();
                Ok(Value::Null)
            }
            (_, "textDocument/completion") => self.at_position(params, answers::completion),
            (_, "textDocument/hover") => self.at_position(params, answers::hover),
            (_, "textDocument/definition") => self.at_position(params, answers::definition),
            (_, "textDocument/codeAction") => self.quick_fixes(read(params)?),
            _ => Err((ErrorCode::MethodNotFound, format!("no method `{method}`"))),
        }
    }

    fn at_position(
        &self,
        params: Value,
        answer: fn(&Document, usize, &Schemas) -> Option<Value>,
    ) -> Answer {
        let asked: DocumentPosition = read(params)?;
        let found = self.open.get(&asked.text_document.uri).and_then(|open| {
            let offset = open.document.offset(asked.position);
            answer(&open.document, offset, self.schemas)
        });
        Ok(found.unwrap_or_default())
    }

    fn quick_fixes(&mut self, asked: DocumentRange) -> Answer {
        self.publish_changed();
        let open = self.open.get(&asked.text_document.uri);
        let faults = open.into_iter().flat_map(|it| it.faults.iter().flatten());
        let fixes = faults.filter_map(|fault| fault.fix_within(asked.range));
        Ok(fixes.cloned().collect())
    }

    /// A notification has no reply, so one that cannot be read is passed over.
    fn heed(&mut self, notice: Notification) {
        let Ok(mut change) = read::<DocumentChange>(notice.params) else {
            return;
        };
        let (uri, version) = (change.text_document.uri, change.text_document.version);
        let text = match notice.method.as_str() {
            "textDocument/didOpen" => change.text_document.text,
            "textDocument/didChange" => change.content_changes.pop().map(|whole| whole.text),
            "textDocument/didSave" => {
                // It may have been the project's settings.
                self.open.values_mut().for_each(|open| open.faults = None);
                None
            }
            "textDocument/didClose" => {
                self.open.remove(&uri);
                self.send(protocol::diagnostics(&uri, None, &[]));
                None
            }
            _ => None,
        };
        if let Some(text) = text {
            let document = Document::new(uri.clone(), version, text);
            let faults = None;
            self.open.insert(uri, Open { document, faults });
        }
    }

    fn publish_changed(&mut self) {
        let mut notices = Vec::new();
        for Open { document, faults } in self.open.values_mut().filter(|it| it.faults.is_none()) {
            let found = faults::find(document, self.policy, self.schemas);
            let shown: Vec<_> = found.iter().map(|fault| &fault.diagnostic).collect();
            notices.push(protocol::diagnostics(
                &document.uri,
                document.version,
                &shown,
            ));
            *faults = Some(found);
        }
        notices.into_iter().for_each(|notice| self.send(notice));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor is gone, its end of the input closes too, and that ends the server.
        let _ = self.connection.sender.send(message.into());
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))
}
