//! A language model's server on loopback, which gives the answer that it is told to.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    thread::JoinHandle,
};

use bevy_director::draft::LanguageModel;

pub const KEY: &str = "sk-secret-123";

/// Answers one request, and gives it. With a status of 0 it says nothing until the client has gone.
pub fn serve(status: u16, body: String) -> (LanguageModel, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let model = LanguageModel::new(format!("http://{}/v1", listener.local_addr().unwrap()), "tiny")
        .key(KEY);
    let server = std::thread::spawn(move || {
        let (mut stream, mut head) = (BufReader::new(listener.accept().unwrap().0), String::new());
        while !head.ends_with("\r\n\r\n") {
            stream.read_line(&mut head).unwrap();
        }
        let length = head
            .to_lowercase()
            .lines()
            .find_map(|it| it.strip_prefix("content-length: ")?.parse().ok())
            .unwrap();
        stream
            .by_ref()
            .take(if status == 0 { u64::MAX } else { length })
            .read_to_string(&mut head)
            .unwrap();
        _ = write!(
            stream.get_mut(),
            "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        head
    });
    (model, server)
}

pub fn saying(content: &str) -> String {
    format!(r#"{{"choices":[{{"message":{{"content":{content:?}}},"finish_reason":"stop"}}]}}"#)
}
