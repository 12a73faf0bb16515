//! `tacit contact`.

use super::Outcome;
use crate::{
    context::Context,
    output::{Output, row, table},
};
use clap::Subcommand;
use serde_json::json;
use tacit_wallet::Contact;

#[derive(Subcommand)]
pub enum ContactCommand {
    /// Give an account a name, which then serves wherever an address does
    Add { name: String, address: String },
    /// Forget a name
    Remove { name: String },
    /// List the contacts
    List,
}

pub fn run(context: &Context, command: ContactCommand) -> Outcome {
    let (home, line) = (context.home(), |contact: &Contact| row![contact.name, contact.address]);
    let contact = match command {
        ContactCommand::Add { name, address } => {
            let contact = Contact { name: name.trim().into(), address: home.payee(&address)? };
            home.add_contact(&contact).map(|()| contact)?
        }
        ContactCommand::Remove { name } => home.remove_contact(&name)?,
        ContactCommand::List => {
            let contacts = home.contacts()?;
            let rows = [row!["NAME", "ADDRESS"]].into_iter().chain(contacts.iter().map(line));
            return Ok(Output::new(table(rows), json!(contacts)));
        }
    };
    Ok(Output::new(table([line(&contact)]), json!(contact)))
}
