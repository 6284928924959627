# Edge types, in the form of a workspace's runtime/schema/edges.yaml. '*' is any page type.

same_problem_as: &between-papers
  endpoints: {from: papers, to: papers}
  direction: symmetric
  attributes: &rated
    confidence: {type: enum, values: [high, medium, low], required: true}
    evidence: {type: str, required: true}
similar_method_to: *between-papers

builds_on: &paper-to-paper {endpoints: {from: papers, to: papers}, attributes: *rated}
challenges: *paper-to-paper

introduces_concept: &paper-to-concept {endpoints: {from: papers, to: concepts}, attributes: *rated}
uses_concept: *paper-to-concept
extends_concept: *paper-to-concept
critiques_concept: *paper-to-concept

supports: &any-to-any {endpoints: {from: '*', to: '*'}, attributes: &explained {evidence: {type: str}}}
contradicts: *any-to-any
tested_by: *any-to-any
invalidates: *any-to-any
addresses_gap: *any-to-any
derived_from: *any-to-any
inspired_by: *any-to-any

cites:
  endpoints: {from: papers, to: papers}
  attributes:
    source: {type: enum, values: [semantic_scholar, parsed_bib, manual], required: true}
    date: {type: date}

uses_dataset: {endpoints: {from: '*', to: datasets}, attributes: *explained}
