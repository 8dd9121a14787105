import { Unplug } from "lucide-react";

import { typeColor } from "../graph/colors";
import { reveal } from "../graph/view";
import type { Link, NodeId } from "../protocol";
import { edit } from "../session/server";
import { useStudio } from "../session/store";
import { IconButton } from "../widgets/controls";

/** What is read. Pressing it goes to that node. */
export function LinkChip({ link }: { link: Link }) {
  const source = useStudio((state) => state.nodes.get(link.from));
  return (
    <button className="chip" title={`Go to ${link.from}`} onClick={() => reveal(link.from)}>
      <i className="dot" style={{ background: source && typeColor(source.output) }} />
      <span>{link.path ? `$${link.path}` : `${source?.type ?? ""}, in place`}</span>
    </button>
  );
}

export function Connection({ node, link }: { node: NodeId; link: Link }) {
  const { key } = link;
  return (
    <>
      <LinkChip link={link} />
      {key !== undefined && (
        <IconButton
          icon={Unplug}
          label={`Disconnect ${key}`}
          onClick={() => edit({ op: "disconnect", node, key })}
        />
      )}
    </>
  );
}
