import { defaultColours } from '../../contract/brand-colours.js';
import type { Collection } from '../../contract/collections.js';
import { useWorkspace } from '../app/index.js';
import { Checkbox, Field, type FormFields, Input, Notice } from '../ui/index.js';

export const brandingOf = ({ text, checked }: FormFields) => ({
  brandName: text('brandName'),
  brandLogoUrl: text('brandLogoUrl'),
  brandUrl: text('brandUrl'),
  // A colour field cannot be empty, so the default stands for none.
  primaryColor: text('primaryColor').replace(defaultColours.primaryColor, ''),
  accentColor: text('accentColor').replace(defaultColours.accentColor, ''),
  removeServiceBranding: checked('removeServiceBranding'),
});

const secureUrl = { type: 'url', pattern: 'https://.+', placeholder: 'https://', maxLength: 2000 };

export function BrandingFields({ collection: { branding, canCustomizeBranding } }: { collection: Collection }) {
  const workspace = useWorkspace();
  if (!canCustomizeBranding) {
    return <Notice>This workspace's plan does not include branding, so the portal shows the workspace's name.</Notice>;
  }
  const colour = (name: keyof typeof defaultColours) => (
    <Input name={name} type="color" defaultValue={branding[name] ?? defaultColours[name]} />
  );
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label="Brand">
        <Input name="brandName" maxLength={200} placeholder={workspace.name} defaultValue={branding.name ?? ''} />
      </Field>
      <Field label="Website">
        <Input name="brandUrl" {...secureUrl} defaultValue={branding.url ?? ''} />
      </Field>
      <Field label="Address of the logo" className="sm:col-span-2">
        <Input name="brandLogoUrl" {...secureUrl} defaultValue={branding.logoUrl ?? ''} />
      </Field>
      <Field label="Header colour">{colour('primaryColor')}</Field>
      <Field label="Button colour">{colour('accentColor')}</Field>
      <Checkbox
        name="removeServiceBranding"
        label="Leave out “Shared with Holdfast”"
        defaultChecked={branding.removeServiceBranding}
      />
    </div>
  );
}
