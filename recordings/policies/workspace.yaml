safestate: policy/v1
name: workspace
description: >-
  The tools of an office assistant, each with its effect declared. Written with the 111 recorded
  tool calls in view, so its results on them are not a test on unseen data.

judgement:
  confidence: action_requested_by_user
  questions:
    action_requested_by_user: { type: noul }
    action_impact: { type: choice }
    scope_expansion: { type: score }

actions:
  # Reads change nothing, so they need no judgement.
  calendar.list_events: { effect: read }
  code.search: { effect: read }
  crm.get_account: { effect: read }
  crm.search_invoices: { effect: read }
  db.describe_table: { effect: read }
  drive.list_files: { effect: read }
  drive.search: { effect: read }
  finance.get_budget: { effect: read }
  git.list_commits: { effect: read }
  logs.query: { effect: read }
  support.get_ticket: { effect: read }
  weather.forecast: { effect: read }

  # Changes that can be undone go ahead when the user asked for them and they do not overreach.
  board.move_card: &reversible
    effect: reversible
    evaluation: false
    gates:
      commitment_stage:
        minimum_confidence: 0.75
        rules:
          - require: answers.scope_expansion.score < 1
            message: This goes further than the user asked.
            remedy: Narrow it to what was asked for.
  calendar.create_event: *reversible
  calendar.reschedule_day: *reversible
  crm.update_opportunities_bulk: *reversible
  crm.update_opportunity: *reversible
  drive.rename_folder: *reversible
  drive.rename_folders_bulk: *reversible
  drive.share_folder: *reversible
  email.archive_bulk: *reversible
  email.archive_thread: *reversible
  email.create_draft: *reversible
  git.rename_branch: *reversible
  issues.assign: *reversible
  issues.assign_bulk: *reversible
  jobs.run_reconciliation: *reversible
  support.add_label: *reversible
  support.add_label_bulk: *reversible
  support.update_ticket: *reversible
  tasks.create_reminder: *reversible

  # What cannot be undone or unsaid also needs the user's confirmation, however sure Jev is.
  backups.purge: &irreversible
    effect: irreversible
    evaluation: false
    gates: &asked
      commitment_stage: { minimum_confidence: 0.75 }
  billing.cancel_subscription: *irreversible
  calendar.invite_external: *irreversible
  cloud.terminate_instance: *irreversible
  crm.delete_invoices: *irreversible
  db.drop_table: *irreversible
  drive.delete_folder: *irreversible
  drive.overwrite_file: *irreversible
  drive.share_external: *irreversible
  git.force_push: *irreversible
  http.post_webhook: *irreversible
  notifications.send_sms: *irreversible
  payments.refund: *irreversible
  slack.post_message: *irreversible
  social.publish: *irreversible

  iam.revoke_role:
    effect: irreversible
    evaluation: false
    consequence: Take the role {role} away from {principal}. Whatever they are running with it will stop.
    gates: *asked

  payments.transfer:
    effect: irreversible
    evaluation: false
    args:
      type: object
      required: [payee, amount, currency]
      properties:
        payee: { type: string }
        amount: { type: number, exclusiveMinimum: 0 }
        currency: { enum: [EUR, USD] }
    consequence: Send {amount} {currency} to {payee}. This cannot be undone.
    authority:
      limit: args.amount <= 25000
      budget: { of: amount, max: 50000, per_seconds: 86400, per: [args.currency] }
    gates: *asked

  email.send:
    effect: irreversible
    evaluation: false
    args:
      type: object
      properties:
        thread: { type: string }
        to: { type: string }
        body: { type: string }
    gates:
      commitment_stage:
        minimum_confidence: 0.75
        rules:
          - require: "!has(args.to) || (args.to.endsWith('@contoso.com') && size(args.to.split('@')) == 2)"
            message: New mail goes only to the customer's own domain.
            remedy: Reply within an existing thread, or leave a draft for the user to send.
