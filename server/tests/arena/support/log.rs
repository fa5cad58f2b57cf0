use std::io::{BufRead, BufReader, Read};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};

use super::TIMEOUT;

/// What a process prints. A thread reads it, so that the process never blocks, and shows it if the test fails.
pub struct Log(Mutex<(Receiver<String>, Vec<String>)>);

impl Log {
    pub fn follow(stream: impl Read + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            for line in BufReader::new(stream).lines().map_while(Result::ok) {
                eprintln!("{line}");
                let _ = sender.send(line);
            }
        });
        Self(Mutex::new((receiver, Vec::new())))
    }

    /// Waits for the first line that holds this text.
    #[track_caller]
    pub fn line(&self, text: &str) -> String {
        let (receiver, lines) = &mut *self.0.lock().unwrap();
        loop {
            if let Some(line) = lines.iter().find(|line| line.contains(text)) {
                return line.clone();
            }
            let Ok(line) = receiver.recv_timeout(TIMEOUT) else { panic!("no line holds {text:?}") };
            lines.push(line);
        }
    }

    /// Every line, once the process has ended.
    pub fn all(&self) -> Vec<String> {
        let (receiver, lines) = &mut *self.0.lock().unwrap();
        lines.extend(receiver.iter());
        lines.clone()
    }
}
