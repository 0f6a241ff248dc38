safestate: policy/v1
name: entity-merge
description: A trial in which every proposed merge goes ahead, so that every judgement gets an outcome to be held against.

judgement:
  confidence: same_entity
  questions:
    same_entity: { type: noul }

actions:
  merge_records:
    effect: reversible
    evaluation: false
    gates:
      commitment_stage: { minimum_confidence: 0 }
    learning: { max_error_rate: 0.15, confidence_level: 0.9 }
