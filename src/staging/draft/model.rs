//! Asking a language model for JSON, through the chat API that OpenAI, llama.cpp and Ollama share.

use std::{
    fmt,
    net::IpAddr,
    time::{Duration, Instant},
};

use bevy::prelude::Resource;
use serde::Serialize;
use serde_json::{Value, json};
use ureq::http::Uri;

use super::{DraftError, script::excerpt};

/// Bytes. No storyboard is near this.
const LONGEST_ANSWER: u64 = 1 << 20;
/// How often a server that is busy is asked.
const MOST_TRIES: u32 = 4;
/// Letters. A shorter key is a placeholder, such as "x", which an answer may well hold by chance.
const SHORTEST_SECRET: usize = 12;

/// An OpenAI-compatible endpoint. Nothing is sent anywhere unless a draft is given one.
///
/// It is sent the prompt, the names of the set's entities and the names of the project's music files.
/// As a resource, it is the model of the editor's Draft page.
///
/// ```
/// # use bevy_director::draft::{DraftOptions, LanguageModel};
/// let ollama = LanguageModel::new("http://localhost:11434/v1", "llama3.2");
/// let options = DraftOptions::default().model(ollama);
/// ```
#[derive(Resource, Clone)]
pub struct LanguageModel {
    url: String,
    name: String,
    key: Option<String>,
    timeout: Duration,
}

/// Without the key, or an address that may hold one.
impl fmt::Debug for LanguageModel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("LanguageModel").field("name", &self.name).finish_non_exhaustive()
    }
}

impl LanguageModel {
    /// The model of this `name` at `url`, which usually ends in `/v1`.
    pub fn new(url: impl Into<String>, name: impl Into<String>) -> Self {
        Self { url: url.into(), name: name.into(), key: None, timeout: Duration::from_secs(120) }
    }

    /// The one that `DIRECTOR_MODEL_URL` names, with `DIRECTOR_MODEL`, `DIRECTOR_MODEL_KEY` and `DIRECTOR_MODEL_TIMEOUT` in seconds.
    pub fn from_env() -> Option<Self> {
        let variable = |name: &str| {
            std::env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty())
        };
        let model = Self::new(
            variable("DIRECTOR_MODEL_URL")?,
            variable("DIRECTOR_MODEL").unwrap_or("default".into()),
        );
        let timeout = variable("DIRECTOR_MODEL_TIMEOUT")
            .and_then(|secs| Duration::try_from_secs_f64(secs.parse().ok()?).ok());
        Some(Self {
            key: variable("DIRECTOR_MODEL_KEY"),
            timeout: timeout.unwrap_or(model.timeout),
            ..model
        })
    }

    /// Sets the API key, which is sent as a bearer token. Default: none.
    #[must_use]
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()).filter(|key| !key.is_empty()), ..self }
    }

    /// Sets how long to wait for the whole answer. Default: 120 seconds.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// The model's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A server may quote the key in what it answers, and may escape its slashes.
    fn without_secret(&self, text: &str) -> String {
        let key = self.key.iter().filter(|key| key.len() >= SHORTEST_SECRET);
        let forms = key.flat_map(|key| [key.clone(), key.replace('/', "\\/")]);
        forms.fold(text.into(), |text, form| text.replace(&form, "[key]"))
    }

    /// The first words of a server's complaint, in which even a short key is hidden where it stands alone.
    fn quoted(&self, text: &str) -> String {
        let mut text = self.without_secret(&text.replace("\\/", "/"));
        if let Some(key) = &self.key {
            let is_apart = |at: usize| {
                !text[..at].ends_with(char::is_alphanumeric)
                    && !text[at + key.len()..].starts_with(char::is_alphanumeric)
            };
            let places: Vec<_> =
                text.rmatch_indices(key).map(|(at, _)| at).filter(|&at| is_apart(at)).collect();
            places.into_iter().for_each(|at| text.replace_range(at..at + key.len(), "[key]"));
        }
        format!("{:?}", excerpt(&text))
    }

    /// Its answer to `prompt`, which it is asked to give in the shape of `schema`.
    pub(super) fn ask(
        &self,
        instructions: &str,
        prompt: &str,
        schema: &impl Serialize,
        seed: u64,
    ) -> Result<Value, DraftError> {
        // Reasoning models refuse a temperature and `max_tokens`, and need room to think.
        let [model, messages] = [
            json!(self.name),
            json!([{"role": "system", "content": instructions}, {"role": "user", "content": prompt}]),
        ];
        // A `Value` would sort the schema's fields, and a model writes them in that order.
        let (schema, seed) = (serde_json::to_string(schema).unwrap_or_default(), seed % (1 << 31));
        let format = format!(
            r#"{{"type":"json_schema","json_schema":{{"name":"storyboard","strict":true,"schema":{schema}}}}}"#
        );
        let request = format!(
            r#"{{"model":{model},"messages":{messages},"response_format":{format},"seed":{seed}}}"#
        );
        let (status, body) = self.post(&request).map_err(|error| {
            DraftError::Model(match error {
                ureq::Error::Timeout(_) => format!("gave no answer within {:?}", self.timeout),
                ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
                    "has an address or a key that cannot be used".into()
                }
                error => self.without_secret(&format!("cannot be reached: {error}")),
            })
        })?;
        self.content(status, &body).map_err(DraftError::Model)
    }

    fn address(&self) -> Result<Uri, ureq::http::Error> {
        let url = self.url.trim().split('#').next().unwrap_or_default();
        let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
        let base = base.trim_end_matches('/').trim_end_matches("/chat/completions");
        let has_path = base.split_once("://").is_some_and(|(_, rest)| rest.contains('/'));
        Ok(format!("{base}{}/chat/completions{query}", if has_path { "" } else { "/v1" })
            .parse()?)
    }

    fn post(&self, body: &str) -> Result<(u16, String), ureq::Error> {
        let (address, began, mut tries) = (self.address()?, Instant::now(), 0);
        let left = || self.timeout.min(Duration::from_secs(86_400)).saturating_sub(began.elapsed());
        loop {
            let config = ureq::Agent::config_builder()
                .timeout_global(Some(left()))
                .http_status_as_error(false)
                .max_redirects(0);
            let config = if may_use_proxy(&address) { config } else { config.proxy(None) };
            let mut request =
                config.build().new_agent().post(&address).content_type("application/json");
            if let Some(key) = &self.key {
                request = request.header("Authorization", format!("Bearer {key}"));
            }
            let mut response = request.send(body)?;
            let status = response.status().as_u16();
            let asked = response
                .headers()
                .get("retry-after")
                .and_then(|it| Duration::try_from_secs_f64(it.to_str().ok()?.parse().ok()?).ok());
            let pause = asked.unwrap_or(Duration::from_millis(500 << tries));
            tries += 1;
            if ![429, 503].contains(&status) || tries == MOST_TRIES || pause >= left() {
                let body = response.body_mut().with_config().limit(LONGEST_ANSWER).lossy_utf8(true);
                return Ok((status, body.read_to_string()?));
            }
            std::thread::sleep(pause);
        }
    }

    fn content(&self, status: u16, body: &str) -> Result<Value, String> {
        let answer: Value = serde_json::from_str(body).unwrap_or_default();
        let text = |pointer: &str| {
            answer.pointer(pointer).and_then(Value::as_str).filter(|it| !it.is_empty())
        };
        // Written anew, so that no escape hides the key.
        let whole =
            || self.quoted(&if answer.is_null() { body.into() } else { answer.to_string() });
        if !(200..300).contains(&status) {
            let cause =
                text("/error/message").or(text("/error")).map_or_else(whole, |it| self.quoted(it));
            return Err(format!("answered with the status {status}: {cause}"));
        }
        if let Some(refusal) = text("/choices/0/message/refusal") {
            return Err(format!("refused: {}", self.quoted(refusal)));
        }
        if text("/choices/0/finish_reason") == Some("length") {
            return Err("ran out of room before its answer was complete".into());
        }
        let content = text("/choices/0/message/content")
            .ok_or_else(|| format!("gave no message: {}", whole()))?;
        let content = content.rsplit("</think>").next().unwrap_or(content);
        // A server that ignores the schema lets the model put words or a code fence round its JSON.
        let object = content
            .find('{')
            .zip(content.rfind('}'))
            .and_then(|(start, end)| content.get(start..=end));
        let parsed = object.and_then(|object| serde_json::from_str::<Value>(object).ok());
        let parsed =
            parsed.and_then(|it| serde_json::from_str(&self.without_secret(&it.to_string())).ok());
        parsed.ok_or_else(|| format!("gave no storyboard, but said: {}", self.quoted(content)))
    }
}

/// Only TLS keeps the key from a proxy, and no proxy can reach this machine's own servers.
fn may_use_proxy(address: &Uri) -> bool {
    let host = address
        .host()
        .unwrap_or_default()
        .trim_matches(['[', ']'])
        .trim_end_matches('.')
        .to_lowercase();
    let is_own = host
        .parse::<IpAddr>()
        .is_ok_and(|it| it.to_canonical().is_loopback() || it.is_unspecified());
    address.scheme_str() == Some("https")
        && !is_own
        && host != "localhost"
        && !host.ends_with(".localhost")
}
