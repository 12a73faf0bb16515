import { useSession } from "../app/session";
import { countOf } from "../format/numbers";
import { listOf } from "../format/text";
import { RowsInput } from "../programs/RowsInput";
import type { JointRun, Program, ProgramRole } from "../service/generated";
import { DeclineButton } from "./DeclineButton";
import { JoinButton } from "./JoinButton";

interface Props {
  run: JointRun;
  role: ProgramRole;
  program: Program | undefined;
}

/** Takes a party's file, if its role has one, and its answer. */
export function JoinRun({ run, role: { columns }, program }: Props) {
  const party = useSession().wallet.address;
  return (
    <>
      {columns.length === 0 ? (
        <>
          <p>Your role needs no file.</p>
          <JoinButton run={run}>Join…</JoinButton>
        </>
      ) : (
        <RowsInput
          {...{ program, columns }}
          hint={`A CSV or xlsx file with ${listOf(columns)}`}
          reader={{ method: "page_check_join", params: { party, id: run.id } }}
        >
          {(file, { rows }) => (
            <JoinButton {...{ run, file }}>{`Join with ${countOf(rows, "row")}…`}</JoinButton>
          )}
        </RowsInput>
      )}
      <DeclineButton id={run.id} isInvited={run.status === "invited"} />
    </>
  );
}
