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
    let (address, server) = serve_in_turn(vec![(status, body)]);
    (LanguageModel::new(format!("{address}/v1"), "tiny").key(KEY), server)
}

/// Gives its address, and then the last request.
pub fn serve_in_turn(answers: Vec<(u16, String)>) -> (String, JoinHandle<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |_, (status, body): (u16, String)| {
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
        let length = body.len();
        _ = write!(
            stream.get_mut(),
            "HTTP/1.1 {status} X\r\nRetry-After: 0\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        head
    };
    (address, std::thread::spawn(move || answers.into_iter().fold(String::new(), answer)))
}

pub fn saying(content: &str) -> String {
    format!(r#"{{"choices":[{{"message":{{"content":{content:?}}},"finish_reason":"stop"}}]}}"#)
}
