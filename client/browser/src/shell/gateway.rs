//! gRPC-Web to the gateway that served the page.

use std::{ops::Deref, time::Duration};

use js_sys::Uint8Array;
use prost::Message;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use waystone_session::{
    GatewayError, printable,
    shell::{GatewayCalls, Rpc},
};

use super::js::{self, Response};
use crate::grpc_web::{self, Failure};

/// It has the methods of [`GatewayCalls`].
#[derive(Clone)]
pub struct Gateway(GatewayCalls<Fetch>);

#[derive(Clone)]
pub struct Fetch;

impl Gateway {
    pub fn of_this_page() -> Self {
        Self(GatewayCalls(Fetch))
    }
}

impl Deref for Gateway {
    type Target = GatewayCalls<Fetch>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Rpc for Fetch {
    async fn call<Answer: Message + Default + 'static>(
        &self,
        path: String,
        request: impl Message + 'static,
        deadline: Duration,
    ) -> Result<Answer, GatewayError> {
        let cause = match post(&path, &grpc_web::request(&request), deadline).await {
            Ok((response, _)) if response.status() != 200 => {
                format!("HTTP status {}", response.status())
            }
            Ok((response, body)) => {
                match grpc_web::answer(|name| response.headers().get(name), &body) {
                    Ok(answer) => return Ok(answer),
                    Err(Failure::Refused(refused)) => return Err(refused.into()),
                    Err(Failure::Broken(cause)) => printable(&cause),
                }
            }
            Err(error) if js::text(&error, "name") == "TimeoutError" => {
                format!("no answer within {deadline:?}")
            }
            // A browser tells a page no more than that.
            Err(_) => "the connection failed".to_owned(),
        };
        Err(GatewayError::Unreachable { address: js::HOST.with(String::clone), cause })
    }
}

async fn post(path: &str, body: &[u8], deadline: Duration) -> Result<(Response, Vec<u8>), JsValue> {
    let options = js::object([
        ("method", "POST".into()),
        ("headers", js::object([("content-type", grpc_web::CONTENT_TYPE.into())]).into()),
        ("body", Uint8Array::from(body).into()),
        // A password goes nowhere but here.
        ("redirect", "error".into()),
        ("signal", js::abort_after(deadline.as_millis() as f64)),
    ]);
    let response: Response = JsFuture::from(js::fetch(path, &options)).await?.unchecked_into();
    let body = Uint8Array::new(&JsFuture::from(response.bytes()).await?).to_vec();
    Ok((response, body))
}
