import { SelectField, TextField } from "../components/Field";
import { formatAmount, wholeAmount } from "../format/amount";
import { parseAmount, type ParsedAmount } from "../format/parseAmount";
import type { Balance } from "../service/generated";

/** An amount as it was typed, and its asset. */
export interface TypedAmount {
  text: string;
  balance: Balance;
}

export function readTyped({ text, balance }: TypedAmount): ParsedAmount {
  return parseAmount(text, balance);
}

interface Props {
  label: string;
  assetLabel: string;
  hint?: string;
  balances: Balance[];
  value: TypedAmount;
  /** Whether to say what is wrong with it, which waits until the form is submitted. */
  isChecked: boolean;
  onChange: (value: TypedAmount) => void;
}

export function AmountFields(props: Props) {
  const { label, assetLabel, hint, balances, value, isChecked, onChange } = props;
  const parsed = readTyped(value);
  return (
    <div className="columns lopsided">
      <TextField
        {...{ label, hint }}
        inputMode="decimal"
        placeholder={formatAmount(wholeAmount(0, value.balance.decimals))}
        problem={isChecked && "problem" in parsed ? parsed.problem : undefined}
        value={value.text}
        onChange={(text) => onChange({ ...value, text })}
      />
      <SelectField
        label={assetLabel}
        options={balances.map(({ asset }) => asset)}
        value={value.balance.asset}
        onChange={(chosen) => {
          const balance = balances.find(({ asset }) => asset === chosen);
          if (balance) onChange({ ...value, balance });
        }}
      />
    </div>
  );
}
