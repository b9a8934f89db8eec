//! The message loop of the language server.

use std::collections::BTreeMap;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use rostf_template::Policy;
use rostf_template::schema::Schemas;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::diagnostics::{Checked, Checker};
use super::document::Document;
use super::protocol::{
    self, CodeActionParams, DocumentChange, DocumentPosition, FIX_ALL, QUICK_FIX,
};
use super::{actions, features};
use crate::error::Error;

/// How the editor ended the session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shutdown {
    /// The editor sent `shutdown` first, as the protocol requires.
    Requested,
    Unexpected,
}

/// Serves one editor on standard input and output, until the editor sends `exit` or disconnects.
pub fn serve(policy: &Policy, schemas: &Schemas) -> Result<Shutdown, Error> {
    let (connection, threads) = Connection::stdio();
    let server = Server {
        connection,
        checker: Checker { policy, schemas },
        open: BTreeMap::new(),
        state: ServerState::Starting,
    };
    let shutdown = server.run();
    threads.join().map_err(Error::LspTransport)?;
    Ok(shutdown)
}

struct Server<'a> {
    connection: Connection,
    checker: Checker<'a>,
    /// The open documents, keyed by URI.
    open: BTreeMap<String, OpenDocument>,
    state: ServerState,
}

struct OpenDocument {
    document: Document,
    /// The diagnostics that were published for this text. `None` until the text is checked.
    diagnostics: Option<Checked>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ServerState {
    Starting,
    Serving,
    ShutDown,
}

type RequestResult = Result<Value, (ErrorCode, String)>;

impl Server<'_> {
    fn run(mut self) -> Shutdown {
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(Request { id, method, params }) => {
                    let response = match self.handle_request(&method, params) {
                        Ok(result) => Response::new_ok(id, result),
                        Err((code, message)) => Response::new_err(id, code as i32, message),
                    };
                    self.send(response);
                }
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(notification) if self.state == ServerState::Serving => {
                    self.handle_notification(notification)
                }
                Message::Notification(_) | Message::Response(_) => {}
            }
        }
        match self.state {
            ServerState::ShutDown => Shutdown::Requested,
            ServerState::Starting | ServerState::Serving => Shutdown::Unexpected,
        }
    }

    /// Waits for the next message. Documents are checked only when no message is waiting, so that a
    /// quick series of changes causes one check.
    fn next_message(&mut self) -> Option<Message> {
        self.connection.receiver.try_recv().ok().or_else(|| {
            self.publish_changed();
            self.connection.receiver.recv().ok()
        })
    }

    fn handle_request(&mut self, method: &str, params: Value) -> RequestResult {
        match (self.state, method) {
            (ServerState::Starting, "initialize") => {
                self.state = ServerState::Serving;
                Ok(protocol::initialize_result())
            }
            (ServerState::Starting, _) => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".to_owned(),
            )),
            (ServerState::ShutDown, _) => Err((
                ErrorCode::InvalidRequest,
                "the server is shut down".to_owned(),
            )),
            (_, "shutdown") => {
                self.state = ServerState::ShutDown;
                self.open.clear();
                Ok(Value::Null)
            }
            (_, "textDocument/completion") => self.at_position(params, features::completion),
            (_, "textDocument/hover") => self.at_position(params, features::hover),
            (_, "textDocument/definition") => self.at_position(params, features::definition),
            (_, "textDocument/codeAction") => self.code_actions(parse_params(params)?),
            _ => Err((ErrorCode::MethodNotFound, format!("no method `{method}`"))),
        }
    }

    fn at_position(
        &self,
        params: Value,
        feature: fn(&Document, usize, &Schemas) -> Option<Value>,
    ) -> RequestResult {
        let params: DocumentPosition = parse_params(params)?;
        let found = self.open.get(&params.text_document.uri).and_then(|open| {
            let offset = open.document.offset(params.position);
            feature(&open.document, offset, self.checker.schemas)
        });
        Ok(found.unwrap_or_default())
    }

    fn code_actions(&mut self, params: CodeActionParams) -> RequestResult {
        self.publish_changed();
        let mut found = Vec::new();
        if let Some(OpenDocument {
            document,
            diagnostics: Some(checked),
        }) = self.open.get(&params.text_document.uri)
        {
            if params.asks_for(QUICK_FIX).unwrap_or(true) {
                found = actions::quick_fixes(document, checked, params.range);
            }
            // Editors ask for actions whenever the cursor moves, and this one checks the text again.
            if params.asks_for(FIX_ALL).unwrap_or(false) {
                found.extend(actions::fix_all(document, checked, self.checker));
            }
        }
        Ok(found.into())
    }

    /// A notification has no reply, so an invalid notification is ignored.
    fn handle_notification(&mut self, notification: Notification) {
        let Ok(mut change) = parse_params::<DocumentChange>(notification.params) else {
            return;
        };
        let (uri, version) = (change.text_document.uri, change.text_document.version);
        let text = match notification.method.as_str() {
            "textDocument/didOpen" => change.text_document.text,
            "textDocument/didChange" => change.content_changes.pop().map(|whole| whole.text),
            "textDocument/didSave" => {
                // The saved file may be a project file, so check every document again.
                self.open
                    .values_mut()
                    .for_each(|open| open.diagnostics = None);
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
            let diagnostics = None;
            self.open.insert(
                uri,
                OpenDocument {
                    document,
                    diagnostics,
                },
            );
        }
    }

    fn publish_changed(&mut self) {
        let mut notifications = Vec::new();
        for OpenDocument {
            document,
            diagnostics,
        } in self.open.values_mut().filter(|it| it.diagnostics.is_none())
        {
            let found = self.checker.check(document);
            let shown: Vec<_> = found
                .shown
                .iter()
                .map(|converted| &converted.json)
                .collect();
            notifications.push(protocol::diagnostics(
                &document.uri,
                document.version,
                &shown,
            ));
            *diagnostics = Some(found);
        }
        notifications
            .into_iter()
            .for_each(|notification| self.send(notification));
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor has exited, standard input closes too, and that stops the server.
        let _ = self.connection.sender.send(message.into());
    }
}

fn parse_params<T: DeserializeOwned>(params: Value) -> Result<T, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))
}
