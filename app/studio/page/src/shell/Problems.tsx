import { TriangleAlert } from "lucide-react";

import { reveal } from "../graph/view";
import type { Problem } from "../protocol";
import { update, useStudio } from "../session/store";

const kMostListed = 100;

/** Beside what they are about. */
export function ProblemNotes({ problems }: { problems: Problem[] }) {
  return problems.map(({ severity, message, codeLine }, index) => (
    <p key={index} className={`note ${severity}`}>
      {codeLine !== undefined && <b>Line {codeLine}: </b>}
      {message}
    </p>
  ));
}

function placeOf({ file, line }: Problem): string {
  return file.replace(/.*\//, "") + (line > 0 ? `:${line}` : "");
}

/** All of them, under the graph. Each leads to its node, or else to the text. */
export function Problems() {
  const problems = useStudio((state) => state.problems);
  if (problems.length === 0) return null;
  return (
    <section className="problems" aria-label="Problems">
      {problems.slice(0, kMostListed).map((problem, index) => (
        <button
          key={index}
          className={problem.severity}
          onClick={() => (problem.node ? reveal(problem.node) : update({ showsText: true }))}
        >
          <TriangleAlert aria-label={problem.severity} />
          {problem.node && <b>{problem.node}</b>}
          <span className="text">{problem.message}</span>
          <span className="muted">{placeOf(problem)}</span>
        </button>
      ))}
      {problems.length > kMostListed && (
        <p className="muted">and {problems.length - kMostListed} more</p>
      )}
    </section>
  );
}
