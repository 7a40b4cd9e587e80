//! Opens an owner's sheet of units.

use std::path::Path;

use super::files;
use crate::limits::SCENARIO_FILE_BYTES;
use crate::store::read_file;

/// What else a spreadsheet offers to save it as.
const OTHER_TYPES: [&str; 8] = ["xlsx", "xlsm", "xls", "ods", "numbers", "gnumeric", "txt", "tsv"];

/// Its bytes, unless his corrections seem to have gone into another file.
pub fn open(path: &Path) -> Result<Vec<u8>, String> {
    let saved = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    let others = OTHER_TYPES.map(|extension| path.with_extension(extension));
    if let Some(later) = others.iter().find(|other| saved(other) > saved(path)) {
        let [later, own] = [later, path].map(|it| it.file_name().unwrap_or_default().display());
        return Err(format!(
            "{later} beside it was saved last, but only {own} is read; open {later} and save it as \
             CSV (CSV UTF-8 in Excel) under the name {own}, or move it out of the folder"
        ));
    }
    read_file(path, SCENARIO_FILE_BYTES).map_err(|error| files::cause(path, &error))
}
