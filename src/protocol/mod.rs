//! The typed questions that the page asks its worker, their answers, and the events that the worker pushes.
//!
//! Both ends come from one build, so the encoding is postcard, which is small and carries no field names.

#[cfg(target_arch = "wasm32")]
mod channel;
pub mod helper;
pub mod logs;
pub mod manual;
pub mod share;
pub mod sources;
pub mod team;
pub mod triage;
pub mod viewer;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[cfg(target_arch = "wasm32")]
pub use channel::{Channel, Signal, buffers, give_way, pack, unpack};

pub use crate::workspace::LogId;

/// Something to ask the worker.
pub trait Question {
    type Answer: Serialize + DeserializeOwned;

    fn into_request(self) -> Request;
}

/// The worker's side of a [`Question`].
pub trait Handle<Q: Question> {
    fn handle(&self, question: Q) -> impl Future<Output = Result<Q::Answer, Problem>>;
}

/// Declares an area's questions and the type of each one's answer: `questions! { Viewer { Lines => Vec<Row> } }`.
macro_rules! questions {
    ($area:ident { $($question:ident => $answer:ty),+ $(,)? }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[allow(clippy::large_enum_variant, reason = "a request is encoded as soon as it is made")]
        pub enum Request {
            $($question($question)),+
        }

        $(impl $crate::protocol::Question for $question {
            type Answer = $answer;

            fn into_request(self) -> $crate::protocol::Request {
                $crate::protocol::Request::$area(Request::$question(self))
            }
        })+

        impl Request {
            /// The encoded answer.
            pub async fn dispatch<H>(self, handler: &H) -> Result<Vec<u8>, $crate::protocol::Problem>
            where
                H: Sized $(+ $crate::protocol::Handle<$question>)+,
            {
                match self {
                    $(Self::$question(question) => $crate::protocol::encode(&handler.handle(question).await?)),+
                }
            }
        }
    };
}
pub(crate) use questions;

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a request is encoded as soon as it is made")]
pub enum Request {
    Logs(logs::Request),
    Sources(sources::Request),
    Triage(triage::Request),
    Team(team::Request),
    Viewer(viewer::Request),
    Share(share::Request),
    Manual(manual::Request),
    Helper(helper::Request),
}

/// What the worker says without being asked.
#[derive(Serialize, Deserialize)]
pub enum Event {
    Report(logs::Snapshot),
    Progress(logs::Progress),
    Problem(Problem),
    Sources(sources::Leftovers),
    /// A saved file has been opened, with this view of these logs.
    Reopened(Vec<LogId>, crate::report::View, crate::report::LeftOut),
}

/// What precedes the encoded body of a message from the worker.
#[derive(Serialize, Deserialize)]
pub enum Header {
    /// The worker listens from now on. No body.
    Ready,
    /// The body answers the question with this number.
    Answer(u32),
    /// The body is the [`Problem`] that the question with this number met.
    Refusal(u32),
    /// The body is an [`Event`].
    Event,
    /// The worker has panicked. The body is the message, as a string.
    Panic,
}

/// An error for the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// What went wrong.
    pub title: String,
    /// Why, and what to do next.
    pub advice: String,
}

impl Problem {
    pub fn new(title: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { title: title.into(), advice: advice.into() }
    }

    fn garbled() -> Self {
        Self::new("The page and its worker misunderstood each other", "This is a bug in Faultline. Reload the page.")
    }
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    postcard::to_allocvec(value).map_err(|_| Problem::garbled())
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    postcard::from_bytes(bytes).map_err(|_| Problem::garbled())
}
