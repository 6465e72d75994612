@import static dev.semel.console.view.DisplayFormat.*
@import dev.semel.console.*
@import dev.semel.console.view.*
@import dev.semel.admin.approval.PreviewJob
@import dev.semel.database.jobs.Job
@import dev.semel.importer.PaymentsUndo
@import dev.semel.reconciliation.bank.BankImporter
@import dev.semel.repair.backfill.BackfillJob
@import dev.semel.repair.verify.VerifyJob
@param PageContext context
@param Job<?, ?> page
!{String title = JobForm.title(page);}
@template.layout(context = context, title = title, section = "jobs", content = @`
  @template.parts.job(context = context, job = page, title = title)
  @if(page.state() == Job.State.DONE)
    @if(page.is(PreviewJob.PREVIEW))
      @if(page.operator().equals(context.operator()))
        <form class="actions" method="post" action="${Links.job(page)}/confirm">
          @template.parts.formToken(context = context)
          <button class="primary">Confirm</button>
          <span class="hint">A preview changes nothing. The change is made only if its effect is still the one below.</span>
        </form>
      @endif
      @template.parts.effect(effect = page.as(PreviewJob.PREVIEW).result())
    @elseif(page.is(PreviewJob.CONFIRM))
      <p class="notice good">The change was made. <a href="/console/cases">Open cases</a></p>
      @template.parts.effect(effect = page.as(PreviewJob.CONFIRM).request().shown())
    @elseif(page.is(VerifyJob.KIND))
      !{var proof = page.as(VerifyJob.KIND).result();}
      <p class="notice verdict ${proof.ok() ? "good" : "bad"}">${proof.ok() ? "The books were whole" : count(proof.problemCount(), "problem")} at ${time(page.updatedAt())}. Payments checked: ${number(proof.payments())}. Deliveries: ${number(proof.deliveries())}.</p>
      @if(!proof.ok())
        <ul class="card rows">
          @for(var flaw : proof.problems())<li><span>${label(flaw.kind())} <span class="id">${flaw.subject()}</span><small>${PageWording.of(flaw.detail())}</small></span><span></span></li>@endfor
        </ul>
      @endif
    @elseif(page.is(BackfillJob.KIND))
      !{var fetched = page.as(BackfillJob.KIND).result();}
      @for(String failure : fetched.failures())<p class="notice bad">${PageWording.of(failure)}</p>@endfor
      @if(fetched.unreachableBefore() != null)<p class="notice warn">The provider lists nothing from before ${time(fetched.unreachableBefore())}.</p>@endif
      <dl class="card figures">
        @template.parts.figure(name = "Listed by the provider", value = number(fetched.listed()))
        @template.parts.figure(name = fetched.dryRun() ? "Missing, and not fetched" : "Missing, and now fetched", value = number(fetched.missing()))
      </dl>
    @elseif(page.is(BankImporter.KIND))
      !{var read = page.as(BankImporter.KIND).result();}
      @for(var fault : read.faults())<p class="notice bad">${PageWording.of(fault.detail())}</p>@endfor
      @for(String note : read.notes())<p class="notice plain">${PageWording.of(note)}</p>@endfor
      @for(var opened : read.cases())<p class="notice warn"><a href="${Links.caseDetail(opened.id())}">${label(opened.kind())}</a>: ${PageWording.of(opened.summary())}</p>@endfor
      <dl class="card figures">
        @template.parts.figure(name = "Entries", value = number(read.entries()))
        @template.parts.figure(name = "New entries", value = number(read.added()))
        @template.parts.figure(name = "Payouts in the bank", value = number(read.matched()))
      </dl>
    @elseif(page.is(PaymentsUndo.KIND))
      !{var undone = page.as(PaymentsUndo.KIND).result();}
      <dl class="card figures">
        @template.parts.figure(name = "No longer imported", value = number(undone.removed()))
        @template.parts.figure(name = "Back at an earlier import", value = number(undone.restored()))
        @template.parts.figure(name = "Kept for a later import", value = number(undone.kept()))
        @template.parts.importSums(sums = undone.booked())
      </dl>
    @else
      <div class="card payload"><pre tabindex="0">${indented(page.result())}</pre></div>
    @endif
  @endif
`)
