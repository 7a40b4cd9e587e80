//! A player's first key: made here, or brought as a file.

use serde_json::Value;
use zeroize::Zeroizing;

use super::{Call, Error, Keeping, other};
use crate::player::Signer;
use crate::protocol::Key;
use crate::store::Memory;
use crate::text;

/// A browser keeps no key, so there the reply is the file. The player gives that to [`take`], which
/// proves that he has saved it.
pub fn make(call: &Call<'_>) -> Result<Value, Error> {
    check_keyless(call)?;
    let secret = Zeroizing::new(call.host.moment()?.random);
    let file = Key::new(call.request.text("name")?, &secret).map_err(other)?.to_file_text();
    match call.host.keeping() {
        Keeping::Browser => Ok(file.as_str().into()),
        _ => call.host.keep_key(&file).map(|()| Value::Null),
    }
}

pub fn take(call: &Call<'_>) -> Result<Value, Error> {
    check_keyless(call)?;
    let file = call.request.files("files").next().ok_or_else(|| other("choose your key file"))?;
    let bytes = Zeroizing::new(file?.bytes);
    Signer::read(&bytes, Memory::default)?;
    call.host.keep_key(&Zeroizing::new(text::decode(&bytes).map_err(other)?))?;
    Ok(Value::Null)
}

fn check_keyless(call: &Call<'_>) -> Result<(), Error> {
    match call.host.signer()? {
        Some(_) => Err(other("you have a key already, and it is never overwritten")),
        None => Ok(()),
    }
}
