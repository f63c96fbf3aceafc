//! Says of each Go template whether it parses, for a comparison with Go's own parser.
//!
//! Reads one JSON string a line from standard input, and prints `ok`, or `no` and the first error.

use std::error::Error;
use std::io;

use xpvet_syntax::template::{Delimiters, parse};

fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let text: String = serde_json::from_str(&line?)?;
        match parse(&text, Delimiters::default()).errors.first() {
            Some(error) => println!("no {:?}", error.message),
            None => println!("ok"),
        }
    }
    Ok(())
}
