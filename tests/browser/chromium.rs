//! Just enough of the DevTools protocol to use a page with a real mouse and keyboard. It goes over
//! pipes: no port.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const OFF_THE_NETWORK: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    _profile: TempDir,
}

impl Chromium {
    /// The program in `$CHROMIUM`, else the one on the `PATH`.
    pub fn find() -> Option<PathBuf> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let mut places =
            std::env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
        std::env::var_os("CHROMIUM")
            .map(PathBuf::from)
            .or_else(|| places.find(|place| place.is_file()))
    }

    pub fn start(program: &Path) -> Self {
        let profile = TempDir::new().unwrap();
        // Chromium reads commands from descriptor 3 and answers on 4, and ends when they are
        // closed.
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#,
            ])
            .arg(program)
            .args(OFF_THE_NETWORK)
            .args(
                rustix::process::geteuid()
                    .is_root()
                    .then_some("--no-sandbox"),
            )
            .args([
                "--remote-debugging-pipe",
                &format!("--user-data-dir={}", profile.path().display()),
                "about:blank",
            ])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            session: None,
            calls: 0,
            events: Vec::new(),
            _profile: profile,
        };
        let target =
            browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target, "flatten": true}),
        );
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1280, 800);
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("{message}\0").as_bytes())
            .unwrap();
        loop {
            let mut reply = self.receive();
            if reply["id"] == self.calls {
                assert!(reply["error"].is_null(), "{method}: {reply}");
                return reply["result"].take();
            }
            self.events.push(reply);
        }
    }

    fn receive(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.replies.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "Chromium ended");
        let message: Value = serde_json::from_slice(&bytes).unwrap();
        assert_ne!(
            message["method"], "Page.javascriptDialogOpening",
            "a script ran that is not the page's"
        );
        message
    }

    pub fn open(&mut self, path: &Path) {
        self.go_to(&format!("file://{}", path.display()));
    }

    /// Loads the page that is open anew, with its address and its tab's storage.
    pub fn reload(&mut self) {
        let loads = |events: &[Value]| {
            events
                .iter()
                .filter(|it| it["params"]["name"] == "load")
                .count()
        };
        let before = loads(&self.events);
        self.call("Page.reload", json!({}));
        while loads(&self.events) == before {
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub fn go_to(&mut self, url: &str) {
        self.call("Page.setLifecycleEventsEnabled", json!({"enabled": true}));
        let loader = self.call("Page.navigate", json!({"url": url}))["loaderId"].take();
        while !self
            .events
            .iter()
            .any(|it| it["params"]["name"] == "load" && it["params"]["loaderId"] == loader)
        {
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn eval(&mut self, expression: &str) -> Value {
        let request =
            json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", request);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// Waits until `condition` holds, and fails if it does not within a minute.
    pub fn until(&mut self, condition: &str) {
        self.eval(&format!(
            "(async () => {{ for (let i = 0; !({condition}); i++) {{
                if (i > 3000) throw new Error('never held');
                await new Promise(done => setTimeout(done, 20));
            }} }})()"
        ));
    }

    /// The text of each visible element that `selector` finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let visible = format!(
            "[...document.querySelectorAll({})].filter(it => it.checkVisibility())",
            json!(selector)
        );
        serde_json::from_value(self.eval(&format!("{visible}.map(it => it.textContent.trim())")))
            .unwrap()
    }

    pub fn click(&mut self, selector: &str) {
        let centre = self.eval(&format!(
            "{{ const it = document.querySelector({}); it.scrollIntoView({{block: 'center'}});
                const box = it.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2] }}",
            json!(selector)
        ));
        for action in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": action, "x": centre[0], "y": centre[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Tab" => (9, ""),
            "Enter" => (13, "\r"),
            "Escape" => (27, ""),
            "ArrowDown" => (40, ""),
            _ => (0, key),
        };
        for (action, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({"type": action, "key": key, "text": text, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Types over what the focused field holds.
    pub fn retype(&mut self, text: &str) {
        self.eval("document.activeElement.select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Uncaught errors, what the page's policy had to block, and requests for anything but a page
    /// that was opened.
    pub fn complaints(&self) -> Vec<&Value> {
        let is_complaint = |event: &&Value| match event["method"].as_str() {
            Some("Runtime.exceptionThrown") => true,
            Some("Log.entryAdded") => event["params"]["entry"]["level"] == "error",
            Some("Network.requestWillBeSent") => {
                let url = event["params"]["request"]["url"]
                    .as_str()
                    .unwrap_or_default();
                event["params"]["type"] != "Document" && !url.starts_with("data:")
            }
            _ => false,
        };
        self.events.iter().filter(is_complaint).collect()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let _ = self
            .process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(b"{\"id\":0,\"method\":\"Browser.close\"}\0");
        let _ = self.process.wait();
    }
}
