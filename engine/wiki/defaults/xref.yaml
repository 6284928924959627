# The reverse that each forward link needs, in the form of a workspace's runtime/schema/xref.yaml.

terminal_targets: [foundations]

rules:
  - forward: {kind: papers, body_section: Related, target: concepts}
    reverse: {kind: concepts, frontmatter_field: key_papers}
  - forward: {kind: papers, body_section: '*', target: people}
    reverse: {kind: people, body_section: Recent work}
  - forward: {kind: concepts, frontmatter_field: key_papers, target: papers}
    reverse: {kind: papers, body_section: Related}
  - forward: {kind: topics, frontmatter_field: key_papers, target: papers}
    reverse: {kind: papers, body_section: Related}
  - forward: {kind: methods, frontmatter_field: source_papers, target: papers}
    reverse: {kind: papers, body_section: Related}
  - forward: {kind: topics, frontmatter_field: key_people, target: people}
    reverse: {kind: people, body_section: Research areas}
  - forward: {kind: concepts, frontmatter_field: parent_topic, target: topics}
    reverse: {kind: topics, body_section: Concepts}
  - forward: {kind: ideas, frontmatter_field: origin_gaps, target: concepts}
    reverse: {kind: concepts, frontmatter_field: linked_ideas}
  - forward: {kind: ideas, frontmatter_field: origin_gaps, target: topics}
    reverse: {kind: topics, frontmatter_field: linked_ideas}
  - forward: {kind: experiments, frontmatter_field: linked_idea, target: ideas}
    reverse: {kind: ideas, frontmatter_field: linked_experiments}
  - forward: {kind: experiments, frontmatter_field: evaluates_methods, target: methods}
    reverse: {kind: methods, body_section: Evaluated by}
  - forward: {kind: methods, frontmatter_field: realizes_concepts, target: concepts}
    reverse: {kind: concepts, body_section: Realized by}
  - forward: {kind: methods, frontmatter_field: parent_methods, target: methods}
    reverse: {kind: methods, frontmatter_field: child_methods}
  - forward: {kind: methods, frontmatter_field: child_methods, target: methods}
    reverse: {kind: methods, frontmatter_field: parent_methods}
