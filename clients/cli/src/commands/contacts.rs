//! `tacit contact`.

use crate::{
    context::Context,
    failure::Failure,
    output::{Outcome, Output, row, table, tell},
};
use clap::Subcommand;
use std::path::{Path, PathBuf};
use tacit_service::views;
use tacit_wallet::{Address, Cause, Contact, ContactFile, ContactLine, ContactOutcome, Iban, Pin};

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
    /// Add all the contacts of a table or, if any line conflicts, none
    Import {
        /// A CSV, TSV or xlsx file with the columns name and address, and perhaps iban and key hash
        file: PathBuf,
        /// Only show what each line would do
        #[arg(long)]
        dry_run: bool,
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

/// Pins the new contacts' keys, as `contact add` does, if a node answers.
async fn fetch_new_keys(context: &Context, file: &mut ContactFile) -> Result<(), Failure> {
    let fetch = async { Ok::<_, Failure>(file.fetch_new_keys(&context.connect().await?).await?) };
    match fetch.await {
        Err(Failure { cause: Cause::Unknown, message, .. }) => {
            tell(format_args!("note: each key will be pinned when it is first paid ({message})"));
            Ok(())
        }
        outcome => outcome,
    }
}

fn imported_line(line: &ContactLine) -> [String; 5] {
    let outcome = match &line.outcome {
        ContactOutcome::New => "new".into(),
        ContactOutcome::Updated => "updated".into(),
        ContactOutcome::Unchanged => "unchanged".into(),
        ContactOutcome::Conflict(cause) => format!("conflict: {cause}"),
    };
    let address = line.address.as_ref().map(Address::to_string).unwrap_or_default();
    let iban = line.iban.as_ref().map(Iban::to_string).unwrap_or_default();
    row![line.line, line.name, address, iban, outcome]
}

async fn import(context: &Context, path: &Path, is_dry_run: bool) -> Outcome {
    let bytes = tacit_tables::read_bytes(path, tacit_tables::MAX_BYTES)
        .map_err(|why| Failure::input(format!("{}: {why}", path.display())))?;
    let mut file = ContactFile::read(&context.home(), &bytes)?;
    file.notes.iter().for_each(|note| tell(format_args!("note: {note}")));
    if file.has_key_hashes()? {
        file.check_key_hashes(&context.connect().await?).await?;
    }
    let mut lines = file.preview()?;
    let failure = ContactFile::check(&lines).err().map(Failure::from);
    let is_imported = !is_dry_run && failure.is_none();
    if is_imported {
        fetch_new_keys(context, &mut file).await?;
        lines = file.import()?;
    }

    let report = views::ContactImport::new(&lines, &file.notes, is_imported);
    let header = row!["LINE", "NAME", "ADDRESS", "IBAN", "OUTCOME"];
    let text = format!(
        "{}\n{} new, {} updated, {} unchanged and {} in conflict. {}",
        table([header].into_iter().chain(lines.iter().map(imported_line))),
        report.new,
        report.updated,
        report.unchanged,
        report.conflicts,
        if is_imported { "The file is imported." } else { "Nothing was changed." },
    );
    let mut output = Output::new(text, report);
    output.failure = failure;
    Ok(output)
}

pub async fn run(context: &Context, command: ContactCommand) -> Outcome {
    let home = context.home();
    let contact = match command {
        ContactCommand::Add { name, address, iban, key_hash } => {
            let address = home.payee(&address)?;
            let key = pin(context, address, key_hash).await?;
            home.add_contact(&Contact { iban, key, ..Contact::new(&name, address) })?
        }
        ContactCommand::Import { file, dry_run } => return import(context, &file, dry_run).await,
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
