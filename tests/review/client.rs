//! A running `judge review`, and the requests that its page makes.
#![allow(
    dead_code,
    reason = "the tests and the benchmark each use a part of this"
)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

/// It is killed when this is dropped, as by `kill -9`.
pub struct Review {
    process: Child,
    pub address: String,
    pub host: String,
    pub secret: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Review {
    /// `command` is a `judge review`.
    pub fn start(mut command: Command) -> Self {
        let command = command.arg("--no-open").stdout(Stdio::piped());
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        let mut stdout = BufReader::new(process.stdout.take().unwrap());
        stdout.read_line(&mut address).unwrap();
        let ["http:", "", host, secret, "\n"] = Vec::from_iter(address.split('/'))[..] else {
            panic!("no address: {:?}", process.wait_with_output());
        };
        Self {
            process,
            host: host.into(),
            secret: secret.into(),
            address: address.trim().into(),
        }
    }

    /// Sends a request with just these `headers`.
    pub fn send(&self, method: &str, path: &str, headers: &[&str], body: &str) -> Reply {
        let headers = String::from_iter(headers.iter().map(|header| format!("{header}\r\n")));
        let length = body.len();
        let request = format!(
            "{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    pub fn get(&self, page: &str) -> Reply {
        let host = format!("Host: {}", self.host);
        self.send("GET", &format!("/{}/{page}", self.secret), &[&host], "")
    }

    pub fn post(&self, command: Value) -> Reply {
        let host = format!("Host: {}", self.host);
        let origin = format!("Origin: http://{}", self.host);
        let path = format!("/{}/edit", self.secret);
        self.send("POST", &path, &[&host, &origin], &command.to_string())
    }

    pub fn state(&self) -> Value {
        self.get("state").json()
    }

    #[track_caller]
    pub fn work(&self, student: &str, problem: &str) -> String {
        self.get(&format!("work?student={student}&problem={problem}"))
            .ok()
    }

    /// What a tab that opens the work now would send with its edits.
    pub fn at(&self, student: &str, problem: &str, scope: &str) -> Value {
        let work = self.work(student, problem);
        let hash = work.split("data-hash=\"").nth(1).unwrap().split('"').next();
        json!({"student": student, "problem": problem, "source_hash": hash, "scope": scope})
    }

    pub fn edit_at(&self, at: &Value, edit: Value) -> Reply {
        self.post(json!({"work": {"at": at, "edit": edit}}))
    }

    /// Edits one student's work at the problem `sum`.
    pub fn edit(&self, student: &str, edit: Value) -> Reply {
        self.edit_at(&self.at(student, "sum", "student"), edit)
    }

    /// Types into a field that was empty.
    pub fn set(&self, student: &str, field: &str, value: &str) -> Reply {
        self.edit(student, json!({"kind": field, "value": value, "was": ""}))
    }

    pub fn comment_on_line(&self, student: &str, file: &str, line: usize, text: &str) -> Reply {
        let at = self.at(student, "sum", "student");
        let edit = json!({"kind": "line_comment", "source_hash": at["source_hash"], "file": file,
                          "line": line, "value": text, "was": ""});
        self.edit_at(&at, edit)
    }

    pub fn go(&self, direction: &str) -> Reply {
        self.post(json!({"go": {"direction": direction, "step": self.state()[direction]}}))
    }

    /// Ends it as Ctrl-C does.
    pub fn stop(mut self) {
        kill_process(Pid::from_child(&self.process), Signal::INT).unwrap();
        assert!(self.process.wait().unwrap().success());
    }
}

impl Drop for Review {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 200, "{}", self.body);
        self.body
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn refuses(self, words: &str) {
        assert!(self.status == 422 && self.body.contains(words), "{self:?}");
    }
}
