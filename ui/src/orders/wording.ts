import { isOwnMove, type FormKind, type PlacedOrder } from "./order";
import type { Stage } from "./stage";

const payment = {
  form: "Send money",
  review: "Review your payment",
  verb: "Pay",
  caution: "A payment cannot be taken back. Only its payee can return it.",
  preparing: "Encrypting the amount, and proving that you can pay it",
  underWay: "Payment on its way",
  done: "Payment complete",
  another: "Make another payment",
};

export const FORM_WORDING: Record<FormKind, typeof payment> = {
  payment,
  issue: {
    form: "Issue money",
    review: "Review this issue",
    verb: "Issue",
    caution: "This creates new money, and everyone on the network can see how much.",
    preparing: "Signing the issue",
    underWay: "Issue on its way",
    done: "Issue complete",
    another: "Issue more",
  },
  deposit: {
    form: "Deposit public money",
    review: "Review this deposit",
    verb: "Deposit",
    caution: "Everyone on the network can see the amount of a deposit.",
    preparing: "Signing the deposit",
    underWay: "Deposit on its way",
    done: "Deposit complete",
    another: "Make another deposit",
  },
  withdrawal: {
    form: "Withdraw to your public balance",
    review: "Review this withdrawal",
    verb: "Withdraw",
    caution: "Everyone on the network can see the amount of a withdrawal.",
    preparing: "Proving that you have the amount",
    underWay: "Withdrawal on its way",
    done: "Withdrawal complete",
    another: "Make another withdrawal",
  },
};

export interface News {
  tone: "info" | "good" | "warning" | "bad";
  title: string;
  text: string;
}

/** What to tell the user about an order at a stage. */
export function newsOf({ order: { kind, cancelOnly }, reason }: PlacedOrder, stage: Stage): News {
  const explained = (text: string) => (reason === null ? text : `${reason} ${text}`);
  switch (stage) {
    case "sending":
      return { tone: "info", title: `The ${kind} is on its way`, text: "It is not final yet." };
    case "delayed":
      return {
        tone: "warning",
        title: "This is taking longer than usual",
        text: explained("It may still be paid. Your wallet keeps trying, and pays it only once."),
      };
    case "stopped":
      return {
        tone: "warning",
        title: `The ${kind} may still be paid`,
        text: explained(
          cancelOnly
            ? "To finish it, repeat its command, or accept its offer again."
            : "Trying again pays it only once.",
        ),
      };
    case "proposed":
      return {
        tone: "info",
        title: `The ${kind} needs the owners' approvals`,
        text: "Each owner who approves, you too, opens its proposal under Approvals. If that only prepares the account's money, press Continue afterwards for the next one.",
      };
    case "listed":
      return {
        tone: "info",
        title: `The ${kind} waits for approvals`,
        text: "It is paid once enough owners have approved it under Approvals. Preparing it does not count as an approval.",
      };
    case "asking":
      return {
        tone: "warning",
        title: `Your wallet cannot tell whether this ${kind} was paid before`,
        text: explained("Go on only if your own records show that it was not."),
      };
    case "cancelling":
      return {
        tone: "warning",
        title: `Cancelling the ${kind}`,
        text: explained("It may still be paid until the network has ruled that out."),
      };
    case "cancelled":
      return { tone: "info", title: `The ${kind} is cancelled`, text: "No money has moved." };
    case "failed":
      return { tone: "bad", title: `The ${kind} failed`, text: explained("No money has moved.") };
    case "paid":
      return { tone: "good", title: `The ${kind} is paid`, text: "It is final." };
    case "paidBefore":
      return {
        tone: "info",
        title: `This ${kind} was paid before`,
        text: explained("No more money has moved now."),
      };
    case "paidAnyway":
      return {
        tone: "warning",
        title: `The ${kind} was paid before it could be cancelled`,
        text: isOwnMove(kind) ? "It is final." : "It is final. Only its payee can return it.",
      };
  }
}
