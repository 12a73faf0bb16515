//! `tacit contact`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use tacit_service::views;
use tacit_wallet::{Address, Cause, Contact, Iban, Pin};

#[derive(Subcommand)]
pub enum ContactCommand {
    /// Give an account a name, which then serves wherever an address does, and pin its key
    Add {
        name: String,
        address: String,
        /// The IBAN that payment files call it by
        #[arg(long)]
        iban: Option<Iban>,
        /// Refuse unless its key has this hash, which another of its payers can tell you
        #[arg(long, value_name = "HEX")]
        key_hash: Option<String>,
    },
    /// Forget a name
    Remove { name: String },
    /// List the contacts
    List,
}

fn line(contact: &Contact) -> [String; 4] {
    let iban = contact.iban.as_ref().map(Iban::to_string).unwrap_or_default();
    let key = contact.key.map_or("not pinned yet".into(), |key| hex::encode(key.hash));
    row![contact.name, contact.address, iban, key]
}

/// The key that `account` has now. Unless one is `expected`, it need not be known yet.
async fn pin(
    context: &Context,
    account: Address,
    expected: Option<String>,
) -> Result<Option<Pin>, Failure> {
    let served = async { Ok::<_, Failure>(Pin::of(&context.connect().await?, &account).await?) };
    match (served.await, expected) {
        (Err(failure), None) if failure.cause == Cause::Unknown => {
            tell(format_args!(
                "note: its key will be pinned when it is first paid ({})",
                failure.message
            ));
            Ok(None)
        }
        (Ok(served), Some(expected)) => {
            let expected = expected.trim().trim_start_matches("0x").to_lowercase();
            let matching = served.filter(|key| hex::encode(key.hash) == expected);
            matching.map(Some).ok_or_else(|| {
                Failure::fault(format!("{account} has no key with that hash on this network"))
            })
        }
        (served, _) => served,
    }
}

pub async fn run(context: &Context, command: ContactCommand) -> Outcome {
    let home = context.home();
    let contact = match command {
        ContactCommand::Add { name, address, iban, key_hash } => {
            let address = home.payee(&address)?;
            let key = pin(context, address, key_hash).await?;
            home.add_contact(&Contact { iban, key, ..Contact::new(&name, address) })?
        }
        ContactCommand::Remove { name } => home.remove_contact(&name)?,
        ContactCommand::List => {
            let (header, contacts) =
                (row!["NAME", "ADDRESS", "IBAN", "KEY HASH"], home.contacts()?);
            let rows = [header].into_iter().chain(contacts.iter().map(line));
            let text = table(rows);
            return Ok(Output::new(
                text,
                Vec::from_iter(contacts.into_iter().map(views::Contact::from)),
            ));
        }
    };
    Ok(Output::new(table([line(&contact)]), views::Contact::from(contact)))
}
