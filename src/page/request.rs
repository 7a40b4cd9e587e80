//! The fields of a request.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::Error;
use crate::collect::CollectVec;
use crate::limits::TYPED_FILE_BYTES;
use crate::orders::OrderFile;
use crate::player::{Delivery, File, Warning};
use crate::store::ORDERS;

pub struct Request(Value);

fn lacks(field: &str) -> Error {
    Error::Other(format!("the request has no sound `{field}`; load the page again"))
}

impl Request {
    /// What is not JSON has no fields.
    pub fn read(bytes: &[u8]) -> Request {
        Request(serde_json::from_slice(bytes).unwrap_or_default())
    }

    pub fn text(&self, field: &str) -> Result<&str, Error> {
        self.0[field].as_str().ok_or_else(|| lacks(field))
    }

    pub fn number(&self, field: &str) -> Result<u64, Error> {
        self.0[field].as_u64().ok_or_else(|| lacks(field))
    }

    pub fn flag(&self, field: &str) -> bool {
        self.0[field] == true
    }

    pub fn texts(&self, field: &str) -> Vec<String> {
        let all = self.0[field].as_array().into_iter().flatten();
        all.filter_map(Value::as_str).map(str::to_owned).collect_vec()
    }

    /// The orders in `text`.
    pub fn orders(&self) -> Result<[OrderFile; 1], Error> {
        match self.text("text")? {
            text if text.len() > TYPED_FILE_BYTES => Err(Error::Other(format!(
                "orders may take {} MiB at most; shorten them",
                TYPED_FILE_BYTES >> 20
            ))),
            text => Ok([OrderFile { name: ORDERS.into(), text: text.into() }]),
        }
    }

    /// The files in a list of names and base64.
    pub fn files<'a>(&'a self, field: &'a str) -> impl Iterator<Item = Result<File, Error>> + 'a {
        self.0[field].as_array().into_iter().flatten().map(move |file| {
            let bytes = file["base64"].as_str().and_then(|it| BASE64_STANDARD.decode(it).ok());
            let (name, bytes) = file["name"].as_str().zip(bytes).ok_or_else(|| lacks(field))?;
            Ok(File { name: name.into(), bytes })
        })
    }

    /// The mail in `files`.
    pub fn mail(&self, warnings: &mut Vec<Warning>) -> Result<Delivery, Error> {
        let mut mail = Delivery::default();
        mail.add_named(self.files("files"), warnings)?;
        Ok(mail)
    }
}
